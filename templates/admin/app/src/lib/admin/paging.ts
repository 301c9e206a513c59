export const PAGE_SIZE = 25;

export type Page<Row> = { rows: Row[]; number: number; last: number; total: number };

/** Reads the page that a search parameter asks for, or the nearest one that exists. */
export async function readPage<Row>(
  asked: unknown,
  total: number,
  read: (limit: number, offset: number) => Promise<Row[]>,
): Promise<Page<Row>> {
  const last = Math.max(1, Math.ceil(total / PAGE_SIZE));
  const number = Math.min(last, Math.max(1, Math.trunc(Number(asked)) || 1));
  return { rows: await read(PAGE_SIZE, (number - 1) * PAGE_SIZE), number, last, total };
}
