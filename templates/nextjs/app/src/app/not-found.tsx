import type { Metadata } from "next";
import Link from "next/link";
import { StatusPage } from "@/components/status-page";
import { Button } from "@/components/ui/button";

export const metadata: Metadata = { title: "Page not found" };

export default function NotFound() {
  return (
    <StatusPage
      label="404"
      title="Page not found"
      description="There is nothing at this address. The link may be mistyped, or the page may have moved."
    >
      <Button asChild>
        <Link href="/">Go to the home page</Link>
      </Button>
    </StatusPage>
  );
}
