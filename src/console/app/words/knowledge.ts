import type { Words } from './words.js';

const SPLIT = 'Divídelo, o añádelo como texto sin formato.';

/** The problems of adding a document. */
export const KNOWLEDGE: Words = {
  no_title: [null, 'falta, porque el documento no tiene uno propio'],
  empty_file: [null, 'El archivo está vacío.'],
  empty_document: [null, 'El documento no tiene texto.'],
  unknown_file_type: [
    'Turno reads only PDF, Word (.docx), Excel (.xlsx), HTML, Markdown and text.',
    'Turno solo lee PDF, Word (.docx), Excel (.xlsx), HTML, Markdown y texto.',
  ],
  file_is_pdf: [
    'The file is a PDF. Upload it with a name that ends in .pdf.',
    'El archivo es un PDF. Súbelo con un nombre que termine en .pdf.',
  ],
  wrong_charset: [
    'The text cannot be read. Save it as UTF-8.',
    'No se puede leer el texto. Guárdalo como UTF-8.',
  ],
  pdf_encrypted: [null, 'El PDF está cifrado. Guarda una copia sin contraseña y añade esa.'],
  pdf_damaged: [null, 'El archivo no es un PDF, o está dañado. Expórtalo otra vez y añade la copia nueva.'],
  pdf_scanned: [null, 'El PDF no tiene texto: parece escaneado. Pásalo por un OCR y añade el resultado.'],
  pdf_font: [
    null,
    'El texto del PDF usa una fuente que no se puede leer. Expórtalo con las fuentes incrustadas.',
  ],
  page_too_crowded: [
    null,
    'Una página del PDF dibuja más de {letters} letras o {shapes} formas. Añade su texto en otro formato.',
  ],
  not_word: [null, 'El archivo no es un documento de Word. Guárdalo como .docx.'],
  table_too_large: [null, 'Una tabla tiene más de {columns} columnas o más de {cells} celdas. Divídela.'],
  too_many_elements: [null, 'La página tiene más de {maximum} elementos. Divídela en varias.'],
  too_many_pages: [null, 'El PDF tiene más de {maximum} páginas. Divídelo en varios.'],
  document_too_long: [null, 'El documento tiene más de {maximum} caracteres. Divídelo en varios.'],
  too_many_passages: [null, 'El documento tiene más de {maximum} fragmentos. Divídelo en varios.'],
  knowledge_full: [
    null,
    'Caben {maximum} fragmentos, y con este documento serían {count}. Elimina alguno antes.',
  ],
  document_too_deep: [null, 'El documento tiene demasiados niveles. Añádelo como texto sin formato.'],
  reading_too_slow: [null, `Leer el documento lleva más de {seconds} s. ${SPLIT}`],
  reading_out_of_memory: [null, `Leer el documento requiere demasiada memoria. ${SPLIT}`],
  readers_busy: [null, 'Se están leyendo muchos documentos. Reinténtalo en un minuto.'],
  download_too_slow: [null, 'el servidor no envió todo en {seconds} s; reinténtalo, o sube el archivo'],
  download_too_large: [null, 'El documento de esa dirección pasa de {maximum} MiB.'],
  download_refused: [null, 'el servidor respondió {status}; comprueba que la página es pública'],
  download_blocked: ['is not a public web address', 'no es una dirección web pública'],
  download_failed: [null, 'no se pudo descargar el documento; revisa la dirección'],
  document_changed: [null, 'El documento acaba de cambiar. Inténtalo de nuevo.'],
  document_has_no_url: [null, 'El documento no viene de una dirección web.'],
  page_shrank: [null, 'La página ha perdido casi todo su texto. Si es correcto, actualízala a mano.'],
  pages_scanned: [null, 'Estas páginas no tienen texto, y quizá estén escaneadas: {pages}.'],
  pages_recognised: [
    null,
    'Estas páginas son escaneos con texto reconocido, así que revisa sus cifras: {pages}.',
  ],
  font_unreadable: [
    null,
    'Falta texto que usa una fuente ilegible. Exporta el PDF con las fuentes incrustadas. Páginas: {pages}.',
  ],
  text_turned: [null, 'El texto girado se leyó aparte de la tabla en estas páginas: {pages}.'],
  raised_digits: [
    null,
    'Unas cifras pequeñas o voladas pueden ser céntimos o una nota al pie. Revisa {examples}.',
  ],
  two_prices: [null, 'Hay dos precios juntos, y puede que uno ya no valga. Revisa {examples}.'],
  table_unlabelled: [
    null,
    'Una tabla tiene varias cifras por fila, y no se encontró el nombre de sus columnas. Revisa {examples}.',
  ],
  labels_guessed: [null, 'Los nombres de las columnas de una tabla se han deducido. Revisa {examples}.'],
  rows_guessed: [null, 'No está claro a qué fila o columna pertenece un texto. Revisa {examples}.'],
  cells_without_value: [
    null,
    'Se omitieron celdas con un error, o con una fórmula sin resultado guardado: {examples}.',
  ],
  separators_guessed: [
    null,
    'Los números están escritos a la inglesa, como {examples}. Para otros separadores, indica el país del negocio y añade el archivo otra vez.',
  ],
  text_garbled: [
    null,
    'Hay letras ilegibles, porque la página declara mal su codificación. Revisa {examples}.',
  ],
  changes_tracked: [
    null,
    'El documento tiene control de cambios, y se leyó como si todos estuvieran aceptados.',
  ],
};
