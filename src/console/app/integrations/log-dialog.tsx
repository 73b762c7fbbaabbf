import type { ComponentProps, ReactNode } from 'react';
import { formatTime, t } from '../state/language.js';
import { Dialog } from '../ui/dialog.js';
import { Badge, Empty } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';

type Line = { id: string; level: string; tool: string | null; message: string; createdAt: string };

/** The log of an integration or an HTTP tool. */
export function LogDialog({
  title,
  pages,
}: {
  title: string;
  pages: ComponentProps<typeof PagedTable<Line>>['pages'];
}): ReactNode {
  return (
    <Dialog wide title={title}>
      <PagedTable
        pages={pages}
        empty={<Empty icon="plug" title={t('Nothing has happened yet', 'Aún no ha pasado nada')} />}
        columns={[
          [t('When', 'Cuándo'), ({ createdAt }) => formatTime(createdAt)],
          [
            t('What happened', 'Qué pasó'),
            ({ level, tool, message }) => (
              <>
                {level === 'ERROR' && <Badge tone="bad">Error</Badge>} {message}
                <small>{tool}</small>
              </>
            ),
          ],
        ]}
      />
    </Dialog>
  );
}
