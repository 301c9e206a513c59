import { MonitorSmartphone } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Card, CardContent, CardDescription, CardHeader, CardTitle } from "@/components/ui/card";
import { listDevices } from "@/lib/auth/devices";
import { currentSessionId } from "@/lib/auth/session";
import { formatDate } from "@/lib/format-date";
import { SignOutOthersForm } from "./account-forms";

export async function DevicesCard({ userId }: { userId: string }) {
  const [devices, current] = await Promise.all([listDevices(userId), currentSessionId()]);
  return (
    <Card>
      <CardHeader>
        <CardTitle asChild>
          <h2>Devices</h2>
        </CardTitle>
        <CardDescription>
          Where you are signed in now. If a device is not yours, signing it out is not enough:
          change your password, and remove any way to sign in that you did not add.
        </CardDescription>
      </CardHeader>
      <CardContent className="grid gap-4">
        <ul className="grid gap-4">
          {devices.map(({ sessionId, name, signedInAt }) => (
            <li key={sessionId} className="flex items-center gap-3 text-sm">
              <span className="grid size-10 shrink-0 place-items-center rounded-control bg-muted text-muted-foreground">
                <MonitorSmartphone aria-hidden className="size-4" />
              </span>
              <div className="min-w-0 flex-1">
                <p className="font-medium">{name}</p>
                <p className="text-muted-foreground">Since {formatDate(signedInAt)}</p>
              </div>
              {sessionId === current && <Badge variant="success">This device</Badge>}
            </li>
          ))}
        </ul>
        {devices.length > 1 && <SignOutOthersForm />}
      </CardContent>
    </Card>
  );
}
