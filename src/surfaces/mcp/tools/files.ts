import { z } from 'zod';
import { uploadInput } from '../../../features/files/files.js';
import { fileJson } from '../../../features/files/json.js';
import { action, pageJson, paging, type Tool } from '../tool.js';

const id = z.string().describe("A file's id or name.");

export const filesTool: Tool = {
  name: 'files',
  title: 'Keep the images and documents that are sent and received',
  guide: "Name one in a rule's or a say node's files, an agent's files, a record's file field, or a reply.",
  actions: {
    list: action({
      summary: "The business's own, or a contact's. Newest first.",
      takes: { contact: uploadInput.shape.contact, ...paging },
      run: async ({ use, caller }, { contact, ...page }) =>
        pageJson('files', await use.files.list(caller, { contact }, page), (file) =>
          fileJson(file, use.files),
        ),
    }),
    get: action({
      summary: "With a link to it, and a voice note's transcript.",
      takes: { id },
      run: async ({ use, caller }, { id }) => fileJson(await use.files.get(caller, id), use.files),
    }),
    upload: action({
      summary: 'Up to 1.4 MiB. For more, run: turno files upload.',
      takes: { base64: z.base64().describe("The file's bytes.") },
      passes: uploadInput.shape,
      run: async ({ use, caller }, { base64 }, input) =>
        fileJson(await use.files.upload(caller, input, { bytes: Buffer.from(base64, 'base64') }), use.files),
    }),
    delete: action({
      summary: 'Refused while it is in use.',
      takes: { id },
      run: async ({ use, caller }, { id }) => ({ deleted: (await use.files.delete(caller, id)).id }),
    }),
  },
};
