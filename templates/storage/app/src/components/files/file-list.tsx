import { Download, FileIcon } from "lucide-react";
import { Button } from "@/components/ui/button";
import { formatDate } from "@/lib/format-date";
import { formatSize } from "@/lib/storage/format-size";
import type { StoredFile } from "@/lib/storage/schema";
import { DeleteFileButton } from "./delete-file-button";

export function FileList({ files }: { files: StoredFile[] }) {
  if (files.length === 0) {
    return (
      <p className="rounded-control border border-dashed p-card text-center text-sm text-muted-foreground">
        No files yet.
      </p>
    );
  }
  return (
    <ul className="divide-y">
      {files.map(({ id, name, size, createdAt }) => (
        <li key={id} className="flex items-center gap-3 py-3 text-sm first:pt-0 last:pb-0">
          <span className="grid size-10 shrink-0 place-items-center rounded-control bg-muted text-muted-foreground max-sm:hidden">
            <FileIcon aria-hidden className="size-4" />
          </span>
          <div className="min-w-0 flex-1">
            <p className="font-medium wrap-anywhere">{name}</p>
            <p className="text-muted-foreground">
              {formatSize(size)} · {formatDate(createdAt)}
            </p>
          </div>
          <div className="flex gap-1">
            <Button asChild variant="ghost" size="icon">
              {/* Not a Link, which would prefetch the file. */}
              <a href={`/api/files/${id}`} aria-label={`Download ${name}`}>
                <Download aria-hidden />
              </a>
            </Button>
            <DeleteFileButton id={id} name={name} />
          </div>
        </li>
      ))}
    </ul>
  );
}
