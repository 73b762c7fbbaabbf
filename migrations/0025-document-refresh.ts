import { Migration } from '@mikro-orm/migrations';

export class DocumentRefresh extends Migration {
  override up(): void {
    this.addSql(`
      alter table documents
        add column warnings jsonb not null default '[]',
        add column sheet text,
        add column refresh_hours integer,
        add column fetched_at timestamptz(3),
        add column refresh_problem jsonb;

      update documents set fetched_at = updated_at where url is not null;
      -- There was one kind of warning, which ends with its pages.
      update documents set warnings = jsonb_build_array(jsonb_build_object(
        'code', 'pages_scanned',
        'params', jsonb_build_object('pages', substring(warning from ': (.*)[.]$')),
        'message', warning
      )) where warning is not null;
    `);
  }
}
