const number = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });

export function formatSize(bytes: number): string {
  let value = bytes;
  for (const unit of ["B", "kB", "MB"]) {
    if (value < 999.95) return `${number.format(value)} ${unit}`;
    value /= 1000;
  }
  return `${number.format(value)} GB`;
}
