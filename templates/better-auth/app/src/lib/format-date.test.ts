import { expect, it } from "vitest";
import { formatDate, formatDateTime, formatDay } from "./format-date";

it("names the zone, since the reader's day may differ", () => {
  const eveningInNewYork = new Date("2027-01-01T19:05:00-05:00");
  expect(formatDate(eveningInNewYork)).toBe("Jan 2, 2027 (UTC)");
  expect(formatDateTime(eveningInNewYork)).toBe("Jan 2, 2027, 00:05 (UTC)");
});

it("writes a calendar day with no zone", () => {
  expect(formatDay("2027-01-01")).toBe("Jan 1, 2027");
  expect(formatDay("2027-12-31")).toBe("Dec 31, 2027");
});
