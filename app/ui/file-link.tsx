import type { ReactNode } from 'react';
import { type FilePlace, openFile } from '../client/dialogs.ts';

/** Opens the file viewer. */
export function FileLink({ children, ...place }: FilePlace & { children?: ReactNode }) {
  return (
    <button type="button" data-stop onClick={() => openFile(place)} className="link text-left indent-0 select-text">
      {children ?? place.path}
    </button>
  );
}
