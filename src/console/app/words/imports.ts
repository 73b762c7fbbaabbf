import type { Words } from './words.js';

/** Points to a control of the import dialog. */
export const setControl = {
  en: (label: string): string => `set “${label}” under “How the file is written”`,
  es: (label: string): string => `indica «${label}» en «Cómo está escrito el archivo»`,
};

const IGNORE = { en: 'leave the column out under “Columns”', es: 'marca la columna como «No importar»' };

/** The problems of imported files, and of workbooks and archives wherever they are read. */
export const IMPORTS: Words = {
  no_csv_header: [
    'The file needs a first row that names the fields, such as: {header}',
    'El archivo necesita una primera fila que nombre los campos, como: {header}',
  ],
  wrong_csv_encoding: [
    `The file cannot be read. Save it as “CSV UTF-8”, or ${setControl.en('Encoding')}. Excel usually saves as Windows-1252.`,
    `No se puede leer el archivo. Guárdalo como «CSV UTF-8», o ${setControl.es('Codificación')}. Excel suele guardar en Windows-1252.`,
  ],
  footer_row: [
    `“{value}” looks like totals or a note; ${setControl.en('Rows to leave out at the end')}: 1 leaves it out, and 0 imports it`,
    `«{value}» parece un total o una nota; ${setControl.es('Filas a omitir al final')}: con 1 se omite, y con 0 se importa`,
  ],
  unknown_column: [
    'is not a field; choose one for it under “Columns”',
    'no es un campo; elígele uno en «Columnas»',
  ],
  foreign_id: [
    `“{value}” does not come from Turno; choose another field for the column, or ${IGNORE.en}`,
    `«{value}» no viene de Turno; elige otro campo para la columna, o ${IGNORE.es}`,
  ],
  no_such_contact: [
    `is no contact here; clear the cell, or ${IGNORE.en}`,
    `no es un contacto de aquí; vacía la celda, o ${IGNORE.es}`,
  ],
  repeated_record_id: [
    'is in row {other_row} too; clear the cell for a new record',
    'también está en la fila {other_row}; vacía la celda para un registro nuevo',
  ],
  repeated_column: [null, 'es una segunda columna para el campo {key}; elimina una'],
  missing_column: [
    'is required; choose its column under “Columns”',
    'es obligatoria; elige su columna en «Columnas»',
  ],
  no_column_header: [
    null,
    '«{value}» está en una columna sin nombre; ponle uno o elimínala, o entrecomilla la celda que lleve el separador',
  ],
  open_quote: [null, 'una celda abre comillas y no las cierra; ciérralas o quítalas'],
  line_too_long: [null, 'El archivo tiene una línea de más de 1 MiB. Necesita una fila por registro.'],
  too_many_rows: [null, 'El archivo tiene más de {maximum} filas. Impórtalo por partes.'],
  too_many_columns: [null, 'La fila {row} tiene más de {maximum} columnas. Elimina las que no uses.'],
  repeated_key: [null, '«{value}» también está en la fila {other_row}; deja una de las dos'],
  bad_import_key: [null, 'debe ser un campo sin repetidos: {keys}'],
  no_unique_field: [
    'choose a column that is imported and has no repeats',
    'elige una columna que se importe y no tenga repetidos',
  ],
  too_many_fields: [
    null,
    'El archivo tiene {count} columnas, y una entidad admite {maximum} campos. Quita algunas.',
  ],
  formula_error: [null, '«{value}» es el error de una fórmula; corrígela, o vacía la celda'],
  struck_cell: [null, '«{value}» está tachado; vacía la celda, u omite su fila o su columna'],
  no_formula_result: [null, 'es una fórmula sin resultado guardado; abre el libro y guárdalo de nuevo'],

  which_sheet: ['Choose one of the sheets: {sheets}.', 'Elige una de las hojas: {sheets}.'],
  empty_workbook: [null, 'El libro no tiene nada en sus hojas visibles.'],
  not_a_workbook: [null, 'El archivo no es un libro de Excel. Guárdalo como .xlsx.'],
  old_office_file: [
    null,
    'El archivo tiene contraseña, o es un .xls o .doc antiguo. Guárdalo como .xlsx o .docx, sin contraseña.',
  ],
  damaged_file: [null, 'El archivo está dañado o incompleto. Ábrelo, guárdalo de nuevo y envía esa copia.'],
  archive_too_large: [null, 'Descomprimido, el archivo pasa de {maximum} MiB o de {parts} partes. Divídelo.'],
  too_many_sheets: [null, 'El libro tiene más de {maximum} hojas. Copia a otro las que necesites.'],
  too_many_cells: [null, 'El libro pasa de {maximum} celdas o de {characters} caracteres. Divídelo.'],
  too_many_styles: [null, 'El libro tiene demasiados formatos de celda. Copia sus valores a otro.'],
  too_many_xml_elements: [
    null,
    'El archivo tiene demasiadas celdas, párrafos o formatos, contando los vacíos. Copia su contenido a otro.',
  ],
  piece_too_long: [null, 'El archivo tiene un texto de más de {maximum} MiB. Acórtalo o divídelo.'],
  workbook_too_deep: [null, 'El libro tiene demasiados niveles para leerlo.'],
  cell_too_far: [
    null,
    'La celda {cell} queda fuera de las {columns} columnas o las {rows} filas con datos que admite una hoja. Vacíala, o divide la hoja.',
  ],
};
