import type { ReactNode } from 'react';
import { requestFile } from '../api/client.js';
import { BROWSER_ZONE } from '../state/dates.js';
import { t } from '../state/language.js';
import { Dialog, DialogButton } from '../ui/dialog.js';
import { DownloadButton } from '../ui/download-button.js';

/** Offers what an export route gives, as a workbook or as CSV. `name` is the file's, with no ending. */
export function ExportButton({
  path,
  name,
  children,
}: {
  path: string;
  name: string;
  children: string;
}): ReactNode {
  const query = new URLSearchParams({ format: 'xlsx', timezone: BROWSER_ZONE });
  const dialog = (
    <Dialog title={children}>
      <p>
        {t(
          `Choose Excel to read or edit it: its times are those of ${BROWSER_ZONE}. CSV is for other programs. Either can be imported again.`,
          `Elige Excel para leerlo o editarlo: sus horas son las de ${BROWSER_ZONE}. CSV es para otros programas. Los dos se pueden volver a importar.`,
        )}
      </p>
      <div className="row">
        <DownloadButton name={`${name}.xlsx`} read={() => requestFile(`${path}?${query}`)}>
          Excel
        </DownloadButton>
        <DownloadButton name={`${name}.csv`} read={() => requestFile(path)}>
          CSV
        </DownloadButton>
      </div>
    </Dialog>
  );
  return (
    <DialogButton icon="download" dialog={dialog}>
      {children}
    </DialogButton>
  );
}
