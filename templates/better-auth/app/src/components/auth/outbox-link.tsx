import { Alert, AlertDescription, AlertTitle } from "@/components/ui/alert";
import { Button } from "@/components/ui/button";

/** Offers an emailed link on the page. Only for mail that went to the local outbox. */
export function OutboxLink({ url }: { url: string }) {
  return (
    <>
      <Alert variant="warning" role="status">
        <AlertTitle>Only shown locally</AlertTitle>
        <AlertDescription>
          <p>
            The email was saved in <code>.data/outbox</code> instead of being sent.
          </p>
        </AlertDescription>
      </Alert>
      <Button asChild>
        <a href={url}>Open the link</a>
      </Button>
    </>
  );
}
