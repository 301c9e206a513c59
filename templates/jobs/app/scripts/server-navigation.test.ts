import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";

it("lets a job outside Next import a module that uses next/navigation", { timeout: 30_000 }, () => {
  const code = `
    import { loadServerNavigation } from "./scripts/server-navigation.ts";
    loadServerNavigation();
    console.log(typeof (await import("next/navigation")).notFound);`;
  const flags = ["--conditions=react-server", "--import=tsx", "--input-type=module", "--eval"];
  expect(execFileSync(process.execPath, [...flags, code], { encoding: "utf8" })).toBe("function\n");
});
