import { Plug } from "lucide-react";
import { Fragment } from "react";
import { Alert, AlertDescription, AlertTitle } from "@/components/ui/alert";

type SetupNoticeProps = { service: string; keys: readonly string[]; className?: string };

/** Stands in for a feature whose vendor has no keys yet. It shows key names, never values. */
export function SetupNotice({ service, keys, className }: SetupNoticeProps) {
  return (
    <Alert variant="warning" role="status" className={className}>
      <Plug />
      <AlertTitle>{service} is not set up</AlertTitle>
      <AlertDescription>
        <p>
          Set{" "}
          {keys.map((key, index) => (
            <Fragment key={key}>
              {index > 0 && (index === keys.length - 1 ? " and " : ", ")}
              <code className="wrap-anywhere">{key}</code>
            </Fragment>
          ))}{" "}
          in <code>.env.local</code> or on your host. The steps are in <code>docs/onboard.md</code>.
        </p>
      </AlertDescription>
    </Alert>
  );
}
