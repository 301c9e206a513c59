import { ArrowRight, Braces, Keyboard, ListChecks, ShieldCheck, SunMoon, Zap } from "lucide-react";
import type { ResolvingMetadata } from "next";
import Link from "next/link";
import { Button } from "@/components/ui/button";
import { Card, CardContent, CardDescription, CardHeader, CardTitle } from "@/components/ui/card";
import { navLinks } from "@/lib/nav";
import { project } from "@/lib/project";
import { withSocialPreview } from "@/lib/site/metadata";
import { ProductPreview } from "./product-preview";

export function generateMetadata(_: unknown, parent: ResolvingMetadata) {
  return withSocialPreview(parent);
}

// This copy describes the app as it starts out. Replace it with your product's own.
const features = [
  {
    Icon: Zap,
    title: "Quick to load",
    text: "Pages render on the server, and the fonts come from your own domain.",
  },
  {
    Icon: SunMoon,
    title: "Light and dark",
    text: "The theme follows each visitor's system, with no flash while the page loads.",
  },
  {
    Icon: Keyboard,
    title: "Open to everyone",
    text: "Every control works by keyboard, and the colours are tested for contrast.",
  },
  {
    Icon: ShieldCheck,
    title: "Careful by default",
    text: "Security headers are on, secrets stay out of git, and server code stays on the server.",
  },
  {
    Icon: Braces,
    title: "Typed throughout",
    text: "Strict TypeScript finds the missing case before a customer does.",
  },
  {
    Icon: ListChecks,
    title: "Checked as you go",
    text: "Types, lint and tests each take one command, and all three pass on day one.",
  },
];

const steps = [
  {
    title: "Make it yours",
    text: "Change the words, the name and the mark. The page updates as you save.",
    command: `${project.run} dev`,
  },
  {
    title: "Build the product",
    text: "Add the first feature that someone would pay for, and a test that keeps it working.",
    command: `${project.run} test`,
  },
  {
    title: "Put it online",
    text: "Deploy to any Node.js host. If a key is missing, the server tells you which one.",
    command: `${project.run} build`,
  },
];

const action = navLinks("cta")[0] ?? { label: "Get started", href: "#how-it-works" };

export default function LandingPage() {
  return (
    <>
      <section className="border-b bg-hero">
        <div data-slot="hero" className="page-container py-section">
          <h1 className="self-end font-heading text-display [grid-area:title]">
            From first commit to <span className="text-primary">first customer.</span>
          </h1>
          <div className="[grid-area:text]">
            <p className="inline-block max-w-reading text-lead text-muted-foreground wrap-anywhere">
              <bdi className="font-medium text-foreground">{project.title}</bdi> is up and running.
              The groundwork is done, so your next hour can go to the part that only you can build.
            </p>
            <div className="mt-8 flex flex-col gap-3 sm:flex-row sm:flex-wrap sm:[justify-content:var(--hero-align)]">
              <Button asChild size="lg">
                <Link href={action.href}>
                  {action.label}
                  <ArrowRight />
                </Link>
              </Button>
              <Button asChild size="lg" variant="outline">
                <Link href="#features">See what is inside</Link>
              </Button>
            </div>
          </div>
          <div className="self-center text-start [grid-area:picture] max-lg:mt-6">
            <ProductPreview />
          </div>
        </div>
      </section>

      <section id="features" className="page-container py-section">
        <SectionTitle label="Features" title="The details are already handled" />
        <ul data-slot="features" className="grid sm:grid-cols-2 lg:grid-cols-3">
          {features.map(({ Icon, title, text }) => (
            <li key={title} data-slot="feature" className="flex gap-4">
              <span
                data-slot="feature-icon"
                className="size-10 shrink-0 place-items-center rounded-control bg-primary/10 text-primary"
              >
                <Icon className="size-5" />
              </span>
              <div className="space-y-1">
                <h3 className="font-heading text-heading">{title}</h3>
                <p className="text-muted-foreground">{text}</p>
              </div>
            </li>
          ))}
        </ul>
      </section>

      <section id="how-it-works" className="border-y bg-muted">
        <div className="page-container py-section">
          <SectionTitle label="How it works" title="Three steps to launch" />
          <ol className="grid gap-stack md:grid-cols-3">
            {steps.map(({ title, text, command }, index) => (
              <li key={title} className="grid">
                <Card className="justify-between">
                  <CardHeader>
                    <p data-slot="eyebrow" className="text-sm font-medium text-primary">
                      Step {index + 1}
                    </p>
                    <CardTitle asChild>
                      <h3>{title}</h3>
                    </CardTitle>
                    <CardDescription>{text}</CardDescription>
                  </CardHeader>
                  <CardContent>
                    <code className="block rounded-control bg-muted px-3 py-2.5 text-sm">
                      {command}
                    </code>
                  </CardContent>
                </Card>
              </li>
            ))}
          </ol>
        </div>
      </section>

      <section className="page-container py-section">
        <div className="flex flex-col items-center gap-4 rounded-card border bg-hero px-card py-16 text-center">
          <h2 className="font-heading text-title">Ready when you are</h2>
          <p className="max-w-narrow text-balance text-lead text-muted-foreground">
            Start small, show it to someone, and build on what they tell you.
          </p>
          <Button asChild size="lg" className="mt-4">
            <Link href={action.href}>{action.label}</Link>
          </Button>
        </div>
      </section>
    </>
  );
}

function SectionTitle({ label, title }: { label: string; title: string }) {
  return (
    <div className="mb-12 space-y-3">
      <p data-slot="eyebrow" className="text-sm font-semibold text-primary">
        {label}
      </p>
      <h2 className="font-heading text-title">{title}</h2>
    </div>
  );
}
