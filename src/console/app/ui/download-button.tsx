import type { ReactNode } from 'react';
import { useAction } from '../api/queries.js';
import { Button } from './button.js';
import { ErrorNotice } from './states.js';

/** A button that saves what `read` gives as a file. */
export function DownloadButton({
  name,
  read,
  children,
}: {
  name: string;
  read(): Promise<Response>;
  children: ReactNode;
}): ReactNode {
  const action = useAction();
  const save = async (): Promise<void> => {
    const href = URL.createObjectURL(await (await read()).blob());
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  };
  return (
    <>
      <Button icon="download" busy={action.isPending} onClick={() => action.mutate(save)}>
        {children}
      </Button>
      <ErrorNotice error={action.error} />
    </>
  );
}
