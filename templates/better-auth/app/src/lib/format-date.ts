// A fixed locale and zone, so that the server and every browser write the same text.
const day = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" });
const time = new Intl.DateTimeFormat("en-US", {
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
  timeZone: "UTC",
});

/** "Jan 2, 2027 (UTC)". The zone is named because the reader's own day may be another. */
export function formatDate(date: Date): string {
  return `${day.format(date)} (UTC)`;
}

/** "Jan 2, 2027" for a `date` column's "2027-01-02", which is the same day in every zone. */
export function formatDay(isoDay: string): string {
  return day.format(new Date(`${isoDay}T00:00:00Z`));
}

/** "Jan 2, 2027, 13:05 (UTC)". */
export function formatDateTime(date: Date): string {
  return `${day.format(date)}, ${time.format(date)} (UTC)`;
}
