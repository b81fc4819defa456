import { MOST_LISTED, type Restoration } from '../../lib/changes.ts';
import { plural } from '../../lib/format.ts';
import { Remark } from '../ui/remark.tsx';

export function RestoredFiles({ files }: Pick<Restoration, 'files'>) {
  return (
    <ul>
      {files.slice(0, MOST_LISTED).map(({ path, action }) => (
        <li key={path} className="flex gap-[1ch]">
          <span className={`w-[9ch] shrink-0 ${action === 'remove' ? 'text-bad' : 'text-dim'}`}>{action}</span>
          <span className="min-w-0">{path}</span>
        </li>
      ))}
      {files.length > MOST_LISTED && (
        <li className="text-dim">and {plural(files.length - MOST_LISTED, 'more file')}</li>
      )}
    </ul>
  );
}

export function FilesLeftAlone({ conflicts, unrestorable }: Pick<Restoration, 'conflicts' | 'unrestorable'>) {
  const groups = { Conflict: conflicts, 'Not restored': unrestorable };
  return Object.entries(groups).flatMap(([label, files]) =>
    files.slice(0, MOST_LISTED).map(({ path, reason }) => (
      <Remark key={label + path} mark="!" tone="warn">
        {label}: {path} ({reason})
      </Remark>
    )),
  );
}
