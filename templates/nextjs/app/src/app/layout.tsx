import type { Metadata } from "next";
import { ThemeScript } from "@/components/theme-script";
import { Providers } from "@/generated/providers";
import { project } from "@/lib/project";
import "./globals.css";

export const metadata: Metadata = {
  title: {
    default: project.title,
    // Next fills in every %s, so an invisible joiner breaks up any in the product's name.
    template: `%s · ${project.title.replaceAll("%s", "%\u2060s")}`,
  },
  description: `${project.title} is up and running.`,
  applicationName: project.title,
  openGraph: { type: "website", siteName: project.title },
};

export default function RootLayout({ children }: LayoutProps<"/">) {
  return (
    // ThemeScript sets a class here before React hydrates.
    <html lang="en" suppressHydrationWarning>
      <head>
        <ThemeScript />
      </head>
      <body className="flex min-h-dvh flex-col">
        <a
          href="#main"
          className="fixed top-3 left-3 z-50 rounded-control bg-primary px-4 py-2 text-sm font-medium text-primary-foreground not-focus:sr-only"
        >
          Skip to content
        </a>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
