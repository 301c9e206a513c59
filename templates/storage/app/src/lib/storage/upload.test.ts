import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { abandonUpload, finishUpload } from "./actions";
import { STALLED_MS, uploadFile } from "./upload";

vi.mock("./actions", () => ({
  startUpload: async () => ({ id: "file", url: "/api/files/file" }),
  finishUpload: vi.fn(async () => ({})),
  abandonUpload: vi.fn(),
}));

/** The browser's request, which goes only as far as a test moves it. */
class FakeRequest extends EventTarget {
  static sent: FakeRequest;
  status = 0;
  upload = new EventTarget();
  open() {}
  setRequestHeader() {}
  send() {
    FakeRequest.sent = this;
  }
  abort() {
    this.end(0);
  }
  end(status: number) {
    this.status = status;
    this.dispatchEvent(new Event("loadend"));
  }
}

beforeEach(() => {
  vi.clearAllMocks();
  vi.useFakeTimers();
  vi.stubGlobal("XMLHttpRequest", FakeRequest);
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

const file = new File(["text"], "notes.txt");

it("gives up on an upload that has stalled, and tells the server", async () => {
  const uploading = uploadFile(file);
  await vi.advanceTimersByTimeAsync(STALLED_MS);
  expect(abandonUpload).toHaveBeenCalledWith("file", 0);
  expect(await uploading).toEqual({ error: "The upload failed. Try again." });
  expect(finishUpload).not.toHaveBeenCalled();
});

it("lets a slow upload take as long as it keeps moving", async () => {
  const uploading = uploadFile(file);
  for (let step = 0; step < 3; step++) {
    await vi.advanceTimersByTimeAsync(STALLED_MS - 1);
    FakeRequest.sent.upload.dispatchEvent(new Event("progress"));
  }
  FakeRequest.sent.end(200);
  expect(await uploading).toEqual({ id: "file" });
});
