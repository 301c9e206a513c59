import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { fetchPublic, isPublicAddress, type Network } from "./fetch-public";

async function serve(handle: RequestListener) {
  const asked = vi.fn(handle);
  const server = createServer(asked).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { asked, port: (server.address() as AddressInfo).port };
}

const loopback = { address: "127.0.0.1", family: 4 };

/** Every name leads to this test's own server, which stands for a public one. */
const open: Network = { resolve: async () => [loopback], allows: () => true };

test("tells public addresses from the rest", () => {
  const special = [
    ...["0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.1", "169.254.0.1", "172.31.0.1"],
    ...["192.168.1.1", "224.0.0.1", "255.255.255.255", "::", "::1", "fd00::1", "fe80::1"],
    ...["::ffff:10.0.0.1", "::ffff:7f00:1", "64:ff9b::a00:1", "2002:a00:1::", "not an address"],
  ];
  const ordinary = ["11.0.0.1", "172.32.0.1", "2a00::1"];
  expect([...special, ...ordinary].filter(isPublicAddress)).toEqual(ordinary);
});

test.each(["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])(
  "does not connect to %s",
  async (host) => {
    const { asked, port } = await serve((_, response) => response.end());
    await expect(fetchPublic(`http://${host}:${port}`)).rejects.toThrow("cannot be reached");
    expect(asked).not.toHaveBeenCalled();
  },
);

test.each(["data:text/plain,hello", "example", ""])("refuses %j", async (address) => {
  await expect(fetchPublic(address)).rejects.toThrow("must start with");
});

test("connects to the address that it checked, without resolving the name again", async () => {
  const { port } = await serve(async (request, response) => {
    response.writeHead(201, { "x-host": request.headers.host }).end(await text(request));
  });
  const resolve = vi.fn(open.resolve);
  const post = { method: "POST", body: "ping" };
  const answer = await fetchPublic(`http://a.invalid:${port}`, post, { ...open, resolve });
  expect([answer.status, await answer.text()]).toEqual([201, "ping"]);
  expect(answer.headers.get("x-host")).toBe(`a.invalid:${port}`);
  expect(resolve).toHaveBeenCalledOnce();
});

test("checks each redirect, and keeps the headers from another origin", async () => {
  const last = await serve((request, response) => response.end(request.headers.authorization));
  const location = `http://b.invalid:${last.port}/`;
  const { port } = await serve((_, response) => response.writeHead(302, { location }).end());
  const start = `http://a.invalid:${port}`;

  const allows = vi.fn(() => false).mockReturnValueOnce(true);
  await expect(fetchPublic(start, {}, { ...open, allows })).rejects.toThrow("cannot be reached");
  expect(last.asked).not.toHaveBeenCalled();

  const answer = await fetchPublic(start, { headers: { authorization: "secret" } }, open);
  expect([answer.url, await answer.text()]).toEqual([location, ""]);
  expect((await fetchPublic(start, { method: "POST" }, open)).status).toBe(302);
});

test.each<[string, RequestListener, number?]>([
  ["redirects too many times", (_, response) => response.writeHead(302, { location: "/" }).end()],
  ["too large", (_, response) => response.write("x".repeat(101))],
  ["took too long", () => {}, 100],
  ["took too long", (_, response) => response.write("x"), 100],
  ["cannot be reached", (request) => request.socket.destroy()],
])("gives up with: %s", async (message, handle, timeoutMs = 20_000) => {
  const { port } = await serve(handle);
  const fetching = fetchPublic(`http://a.invalid:${port}`, { timeoutMs, maxBytes: 100 }, open);
  await expect(fetching).rejects.toThrow(message);
});

test("gives up on a lookup that never ends", async () => {
  const stuck: Network = { ...open, resolve: () => new Promise(() => {}) };
  await expect(fetchPublic("http://a.invalid", { timeoutMs: 20 }, stuck)).rejects.toThrow(
    "too long",
  );
});
