import type { Metadata } from "next";
import { FileList } from "@/components/files/file-list";
import { StorageNotice } from "@/components/files/storage-notice";
import { UploadForm } from "@/components/files/upload-form";
import { PageHeader } from "@/components/page-header";
import { Card, CardContent, CardDescription, CardHeader, CardTitle } from "@/components/ui/card";
import { requireUser } from "@/lib/auth/session";
import { limitOf } from "@/lib/plan-limits";
import { fileLimit, listFiles } from "@/lib/storage/files";
import { missingStorageKeys } from "@/lib/storage/store";

export const metadata: Metadata = { title: "Files" };

export default async function FilesPage() {
  const user = await requireUser("/files");
  const files = await listFiles(user.id);
  const max = await limitOf(user.id, fileLimit);
  const missing = missingStorageKeys();

  return (
    <>
      <PageHeader title="Files" description="What you upload here is private to your account." />
      {missing.length > 0 ? (
        <StorageNotice missingKeys={missing} />
      ) : (
        <Card>
          <CardContent>
            <UploadForm />
          </CardContent>
        </Card>
      )}
      <Card>
        <CardHeader>
          <CardTitle asChild>
            <h2>Your files</h2>
          </CardTitle>
          <CardDescription>
            {files.length} {max < Infinity && `of ${max}`}
          </CardDescription>
        </CardHeader>
        <CardContent>
          <FileList files={files} />
        </CardContent>
      </Card>
    </>
  );
}
