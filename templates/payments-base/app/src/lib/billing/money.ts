// Not Intl's digits: Stripe counts ISK and UGX in hundredths (https://docs.stripe.com/currencies).
const zeroDecimal = "bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf".split(" ");
const threeDecimal = "bhd jod kwd omr tnd".split(" ");

/** An amount in the currency's smallest unit, as people write it: 1200 usd is "$12". */
export function formatMoney(amount: number, currency: string): string {
  const digits = zeroDecimal.includes(currency) ? 0 : threeDecimal.includes(currency) ? 3 : 2;
  const value = amount / 10 ** digits;
  return new Intl.NumberFormat("en-US", {
    style: "currency",
    currency,
    minimumFractionDigits: Number.isInteger(value) ? 0 : digits,
    maximumFractionDigits: digits,
  }).format(value);
}
