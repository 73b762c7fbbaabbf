import { z } from 'zod';

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

const STATEMENTS = setOf(
  'CreateStmt IndexStmt AlterTableStmt RenameStmt DropStmt InsertStmt UpdateStmt DeleteStmt',
);

/** The kinds of node that may stand inside a statement. */
const NODES = setOf(`
  A_ArrayExpr A_Const A_Expr A_Star AlterTableCmd BoolExpr BooleanTest CaseExpr CaseWhen CoalesceExpr ColumnDef
  ColumnRef Constraint FuncCall IndexElem Integer JoinExpr List MinMaxExpr MultiAssignRef NullTest RangeSubselect
  RangeVar ResTarget RowExpr SelectStmt SetToDefault SortBy SQLValueFunction String SubLink TypeCast`);

/** Clauses that the parser gives as plain fields, with no node of their own to refuse. */
const REFUSED_CLAUSES: Record<string, string> = {
  catalogname: 'naming a database',
  schemaname: 'naming a schema',
  intoClause: 'SELECT INTO',
  withClause: 'WITH',
  inhRelations: 'INHERITS',
  partspec: 'PARTITION BY',
  partbound: 'PARTITION OF',
  ofTypename: 'CREATE TABLE OF',
  tablespacename: 'TABLESPACE',
  tableSpace: 'TABLESPACE',
  indexspace: 'TABLESPACE',
  indexname: 'USING INDEX',
  exclusions: 'EXCLUDE',
  concurrent: 'CONCURRENTLY',
  collClause: 'COLLATE',
  collation: 'COLLATE',
  opclass: 'an operator class',
  useOp: 'ORDER BY USING',
};

/** Fields that may have only these values, wherever they stand. */
const CHOICES: Record<string, { values: Set<string>; refusal: string }> = {
  relpersistence: { values: setOf('p'), refusal: 'a temporary or unlogged table' },
  accessMethod: { values: setOf('btree hash gin'), refusal: 'a method other than btree, hash or gin' },
  objtype: { values: setOf('OBJECT_TABLE'), refusal: 'altering anything but a table' },
  removeType: {
    values: setOf('OBJECT_TABLE OBJECT_INDEX'),
    refusal: 'dropping anything but a table or index',
  },
  renameType: {
    values: setOf('OBJECT_TABLE OBJECT_COLUMN'),
    refusal: 'renaming anything but a table or column',
  },
  subtype: {
    values: setOf(`AT_AddColumn AT_DropColumn AT_AlterColumnType AT_ColumnDefault AT_SetNotNull AT_DropNotNull
      AT_AddConstraint AT_DropConstraint`),
    refusal: 'an ALTER TABLE that changes no column or constraint',
  },
};

const TYPES = setOf(`
  text varchar bpchar bool int2 int4 int8 smallserial serial bigserial numeric float4 float8 uuid date time timetz
  timestamp timestamptz interval json jsonb bytea`);

const FUNCTIONS = setOf(`
  now gen_random_uuid lower upper length char_length btrim ltrim rtrim substr substring replace concat left right
  split_part md5 abs round floor ceil date_trunc extract timezone count min max sum avg to_jsonb jsonb_typeof
  jsonb_build_object jsonb_build_array jsonb_array_length array_length cardinality`);

/** The names that an integration may give its tables. With the prefix, they stay within PostgreSQL's 63 bytes. */
export const OWN_NAME = /^[a-z_][a-z0-9_]{0,39}$/;

/** A name in a SQL statement, and where it stands. */
export interface Placed {
  name: string;
  /** In bytes. */
  location: number;
}

/** What a statement names. */
export interface Survey {
  kind: string;
  tables: (Placed & { aliased: boolean })[];
  /** The `notes` of `notes.id`. */
  qualifiers: Placed[];
  /** Indexes, constraints, and what is dropped or renamed to. The parser does not say where those stand. */
  unplaced: string[];
  drops: boolean;
  renamesTable: boolean;
}

type Node = Record<string, unknown>;
const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null;
const nameList = z.array(z.object({ String: z.object({ sval: z.string() }) }));
const partsOf = (list: unknown): string[] => nameList.parse(list).map((part) => part.String.sval);

function refuse(what: string): never {
  throw new Error(`${what} is not allowed in a migration`);
}

/** Lists what a parsed statement names. Throws for anything that is not known to stay within those tables. */
export function surveyStatement(statement: object): Survey {
  const [kind = '', body] = Object.entries(statement)[0] ?? [];
  if (kind === 'VariableSetStmt') refuse(`SET ${body.name ?? ''}`.trim());
  if (!STATEMENTS.has(kind)) {
    throw new Error(
      `this statement (${kind}) is not allowed. A migration may create, alter, drop and fill its own tables and indexes`,
    );
  }
  const survey: Survey = {
    kind,
    tables: [],
    qualifiers: [],
    unplaced: [],
    drops: body.removeType === 'OBJECT_TABLE',
    renamesTable: body.renameType === 'OBJECT_TABLE',
  };
  walk(body, survey);
  if (survey.renamesTable) survey.unplaced.push(body.newname);
  for (const object of kind === 'DropStmt' ? body.objects : []) {
    const [name = '', ...more] = partsOf(object.List.items);
    if (more.length > 0) refuse('naming a schema');
    survey.unplaced.push(name);
  }
  return survey;
}

function walk(node: unknown, survey: Survey): void {
  if (!isNode(node)) return;
  if (typeof node.relname === 'string') {
    survey.tables.push({ name: node.relname, location: Number(node.location), aliased: 'alias' in node });
  }
  if (node.subtype === 'AT_DropConstraint') survey.unplaced.push(String(node.name));
  for (const [key, value] of Object.entries(node)) {
    if (/^[A-Z]/.test(key) && !NODES.has(key)) refuse(`this construct (${key})`);
    if (REFUSED_CLAUSES[key]) refuse(REFUSED_CLAUSES[key]);
    if (CHOICES[key]?.values.has(String(value)) === false) refuse(CHOICES[key].refusal);
    if (key === 'idxname' || key === 'conname') survey.unplaced.push(String(value));
    if (key === 'funcname') requireBuiltIn('function', value, FUNCTIONS);
    if (key === 'operName') requireOperator(value);
    if (isNode(value)) inspect(key, value, survey);
    walk(value, survey);
  }
}

function inspect(key: string, node: Node, survey: Survey): void {
  if (key === 'typeName') requireBuiltIn('type', node.names, TYPES);
  if (key === 'A_Expr') requireOperator(node.name);
  if (key === 'SQLValueFunction' && !/DATE|TIME/.test(String(node.op))) refuse('asking about the session');
  if (key === 'ColumnRef' && Array.isArray(node.fields) && node.fields.length > 1) {
    if (node.fields.length > 2) refuse('naming a schema');
    survey.qualifiers.push({
      name: partsOf(node.fields.slice(0, 1)).join(),
      location: Number(node.location),
    });
  }
}

function requireBuiltIn(noun: string, names: unknown, allowed: Set<string>): void {
  const name = partsOf(names).join('.');
  if (!allowed.has(name.replace(/^pg_catalog\./, ''))) refuse(`the ${noun} ${name}`);
}

function requireOperator(names: unknown): void {
  if (partsOf(names).length > 1) refuse("another schema's operator");
}
