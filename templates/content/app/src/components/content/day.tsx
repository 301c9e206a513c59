// In UTC, as the day was parsed. In the server's own zone it could come out as the day before.
const format = new Intl.DateTimeFormat("en", { dateStyle: "long", timeZone: "UTC" });

export function Day({ value }: { value: string }) {
  return <time dateTime={value}>{format.format(new Date(value))}</time>;
}
