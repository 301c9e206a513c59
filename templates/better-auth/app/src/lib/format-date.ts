// A fixed locale and zone, so that the text does not depend on where the server runs.
const format = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" });

export function formatDate(date: Date): string {
  return format.format(date);
}
