format: 1
name: storage
version: 1.2.0
summary: Private file uploads to S3-compatible storage, with a local folder
description: >-
  A Files page where each user uploads, downloads and deletes their own files, within limits of size and number.
  Browsers send files straight to the bucket with a signed address, so a serverless host's request limit does not apply.
  Files are only ever served as downloads, and go when their account does. On a developer's machine they are kept in
  .data/uploads.
category: storage
order: 52
provides: [file-storage]
requires: [guard]
minimum: {nextjs: 1.3.0, better-auth: 1.3.0}
detect:
  dependencies: ["@aws-sdk/client-s3", aws4fetch, minio]
shared: [docs/onboard.md]
when:
  layer/docs: .App
neverRefresh: [src/lib/storage/limits.ts]
carryOver:
  - version: 1.2.0
    path: src/app/(app)/files/page.tsx
    step: Show `await limitOf(user.id, fileLimit)` in place of limits.maxFiles, since a plan can now set the number.
  - version: 1.1.0
    path: src/app/(app)/files/page.tsx
    step: Show <StorageNotice missingKeys={missing} /> in place of SetupNotice, so that customers do not see the names of your keys.
upgrade:
  "1.1.0": |
    A deployed app now ignores STORAGE_FOLDER. If your server keeps uploads in that folder, set up a bucket (docs/onboard.md)
    and copy the folder's files, under the same names, into its files/ folder before you deploy.
app:
  requires: [nextjs, ui, database, auth]
  seed:
    - src/app/(app)/files
    - src/lib/storage/limits.ts
  removal: Uploaded files stay in the bucket, and no longer go when their account does. Empty it if you do not need them.
  slots:
    lintPlugins: [{path: scripts/checks/storage.grit}]
    schema: [{from: "@/lib/storage/schema", order: 30}]
    env:
      - name: STORAGE_FOLDER
        local: .data/uploads
        standIn: true
        note: While set, uploads are kept in this folder and not in the bucket. A deployed app ignores it.
      - {name: STORAGE_VOLUME, note: "On a server of your own, in place of a bucket: a folder that outlasts each deploy."}
      - {name: S3_BUCKET_URL, service: File storage, unless: STORAGE_VOLUME, note: "The address of a private bucket, with its name."}
      - {name: S3_REGION, service: File storage, unless: STORAGE_VOLUME, note: "The bucket's region, or auto for Cloudflare R2."}
      - {name: S3_ACCESS_KEY_ID, service: File storage, unless: STORAGE_VOLUME}
      - {name: S3_SECRET_ACCESS_KEY, service: File storage, unless: STORAGE_VOLUME}
    limitsInUse: [{name: files}]
    nav: [{label: Files, href: /files, area: app, order: 30}]
    # Last, because it cannot be undone if another clean-up then keeps the account.
    accountCleanups: [{import: deleteAllFiles, from: "@/lib/storage/files", order: 95}]
