import { expect, it } from "vitest";
import { formatMoney } from "./money";
import { freePlan, paidPlans } from "./plans";

it("gives each plan its own id and its own lookup keys", () => {
  const ids = [freePlan, ...paidPlans].map(({ id }) => id);
  const keys = paidPlans.flatMap(({ price }) => [
    price.lookupKey,
    ...(price.formerLookupKeys ?? []),
  ]);
  expect(ids).toEqual([...new Set(ids)]);
  expect(keys).toEqual([...new Set(keys)]);
});

it("writes prices as providers do: whole smallest units, in a lower-case currency", () => {
  const wrong = paidPlans.filter(
    ({ price }) => !Number.isInteger(price.amount) || !/^[a-z]{3}$/.test(price.currency),
  );
  expect(wrong).toEqual([]);
});

it.each([
  [1200, "usd", "$12"],
  [1250, "eur", "€12.50"],
  [1200, "jpy", "¥1,200"],
  [120000, "huf", "HUF\u00a01,200"],
])("shows %i %s as %s", (amount, currency, text) => {
  expect(formatMoney(amount, currency)).toBe(text);
});
