// Serves /terms and /privacy until you write src/app/(site)/terms/page.tsx and privacy/page.tsx.
import { TriangleAlert } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { PageHeader } from "@/components/page-header";
import { Alert, AlertDescription, AlertTitle } from "@/components/ui/alert";
import { project } from "@/lib/project";

const drafts = [
  {
    name: "terms",
    title: "Terms of service",
    sections: {
      "Who we are": `${project.title} is run by [legal name], of [address]. By using it you agree to these terms.`,
      "Using the service":
        "Keep your sign-in details to yourself. Do not break the law with the service, harm other people with it, or try to disrupt it.",
      "Your content":
        "What you put into the service stays yours. You allow us to store and process it so that the service can work.",
      Payment:
        "[What is charged and when, how a plan renews, how to cancel, and what is refunded.]",
      "Ending this agreement":
        "You can stop using the service at any time. [When you may close an account, and with how much notice.]",
      Liability: "[What you promise, and the limits of your liability that your law allows.]",
      "Changes, law and contact":
        "[How you announce changes, which law and courts apply, and an address to write to.]",
    },
  },
  {
    name: "privacy",
    title: "Privacy policy",
    sections: {
      "Who is responsible": `[Legal name], of [address], decides how ${project.title} uses personal data.`,
      "What we collect":
        "[Each kind of data, such as account details, what people upload, payments, IP addresses and usage.]",
      "Why we use it":
        "[The purpose of each kind, and its legal basis where your law asks for one.]",
      "Who receives it":
        "[Your host and each vendor, such as those for email, payments, analytics and error reports, and their countries.]",
      Cookies:
        "[What is stored in the browser, what for, and how to refuse what is not essential.]",
      "How long we keep it": "[For each kind of data, backups included.]",
      "Your rights and contact":
        "[How to get, correct or delete one's data, where to complain, and an address to write to.]",
    },
  },
];

type Props = PageProps<"/legal-drafts/[name]">;

export const dynamicParams = false;

export function generateStaticParams() {
  return drafts.map(({ name }) => ({ name }));
}

async function draftOf({ params }: Props) {
  const { name } = await params;
  return drafts.find((draft) => draft.name === name) ?? notFound();
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  return { title: `${(await draftOf(props)).title} (draft)`, robots: { index: false } };
}

export default async function DraftPage(props: Props) {
  const { name, title, sections } = await draftOf(props);
  return (
    <div className="page-container py-section">
      <article className="max-w-reading space-y-8 wrap-anywhere">
        <PageHeader title={title} />
        <Alert variant="warning" role="note">
          <TriangleAlert />
          <AlertTitle>Draft: replace this page before you launch</AlertTitle>
          <AlertDescription>
            <p>
              It is an outline, not legal advice, and it is not in force. A page of your own at{" "}
              <code>src/app/(site)/{name}/page.tsx</code> takes its place.
            </p>
          </AlertDescription>
        </Alert>
        {Object.entries(sections).map(([heading, text]) => (
          <section key={heading} className="space-y-2">
            <h2 className="font-heading text-heading">{heading}</h2>
            <p className="text-muted-foreground">{text}</p>
          </section>
        ))}
      </article>
    </div>
  );
}
