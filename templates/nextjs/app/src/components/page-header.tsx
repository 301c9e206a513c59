import type { ReactNode } from "react";

type PageHeaderProps = {
  title: ReactNode;
  description?: ReactNode;
  /** The page's actions, shown beside the title. */
  children?: ReactNode;
};

/** A page's one <h1>. */
export function PageHeader({ title, description, children }: PageHeaderProps) {
  return (
    <div data-slot="page-header" className="flex flex-wrap items-end justify-between gap-4">
      <div className="min-w-0 space-y-2 wrap-anywhere">
        <h1 className="font-heading text-title">{title}</h1>
        {description && <p className="max-w-reading text-muted-foreground">{description}</p>}
      </div>
      {children && <div className="flex flex-wrap items-center gap-2">{children}</div>}
    </div>
  );
}
