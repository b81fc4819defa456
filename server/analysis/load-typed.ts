import { isNamed, type Loading, type Relation } from './relation.ts';
import { exactPath, identifier, literal } from './sql.ts';

const SCALES = [2, 4, 6, 9];

/**
 * JSON and Parquet have types of their own, but hold money as floating point. A column that the query uses becomes
 * a decimal if that changes none of its values, however deep in lists and objects they lie.
 */
export async function loadTyped(
  path: string,
  format: 'json' | 'parquet',
  { connection, outline }: Loading,
): Promise<Relation> {
  const from = `read_${format}(${literal(exactPath(path))}${format === 'json' ? ', sample_size=-1' : ''})`;
  const described = (await connection.runAndReadAll(`DESCRIBE FROM ${from}`)).getRows();
  const columns: string[] = [];
  for (const [name = '', type = ''] of described.map((row) => row.map(String))) {
    const column = identifier(name);
    const decimals = SCALES.map((scale) =>
      type.replace(/"[^"]*"|\b(DOUBLE|FLOAT)\b/g, (all, float) => (float ? `DECIMAL(18, ${scale})` : all)),
    );
    let exact: string | undefined;
    if (decimals[0] !== type && (outline.hasStar || isNamed(outline, name))) {
      for (const decimal of decimals) {
        const changed = `SELECT 1 FROM ${from} WHERE TRY_CAST(TRY_CAST(${column} AS ${decimal}) AS ${type}) IS DISTINCT FROM ${column} LIMIT 1`;
        if ((await connection.runAndReadAll(changed)).currentRowCount > 0) continue;
        exact = `CAST(${column} AS ${decimal}) AS ${column}`;
        break;
      }
    }
    columns.push(exact ?? column);
  }
  return { select: `SELECT ${columns} FROM ${from}`, notes: [] };
}
