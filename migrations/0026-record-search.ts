import { Migration } from '@mikro-orm/migrations';

export class RecordSearch extends Migration {
  override up(): void {
    // The terms are described in src/features/records/search/terms.ts, which must split and cut words alike. As a
    // generated column they are right whatever writes a record, and the server fills them row by row. Each is
    // hashed with its entity, so no entity's search reads another's entries. The characters between words are
    // named, since a database's locale may know no letter outside ASCII.
    this.addSql(String.raw`
      create function record_terms(entity uuid, data jsonb, folded jsonb) returns int[]
      language plpgsql immutable as $$
      declare
        own text := entity::text;
        terms int[] := '{}';
        field text;
        value text;
        words text[];
        word text;
        letter text;
        last text;
        pair text;
      begin
        for field, value in select * from jsonb_each_text(data || folded) loop
          if not folded ? field then
            terms := terms || hashtext(own || field || '=' || case when value like '%Z' then left(value, 10) else value end);
            continue;
          end if;
          words := regexp_split_to_array(replace(value, '''', ''),
            '[\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf\u2000-\u2bff]+');
          foreach word in array words loop
            terms := terms || hashtext(own || field || ':' || left(word, greatest(3, length(rtrim(word, 'aeos')))));
          end loop;
          value := array_to_string(words, '');
          terms := terms || hashtext(own || field || '=' || value);
          last := null;
          pair := null;
          foreach letter in array string_to_array(value, null) loop
            terms := terms || hashtext(own || pair || letter);
            pair := last || letter;
            last := letter;
          end loop;
        end loop;
        return array(select distinct term from unnest(terms) as term where term is not null order by 1);
      end $$;

      alter table records add terms int[] generated always as (record_terms(entity_id, data, folded)) stored;
      create index on records using gin (terms) with (gin_pending_list_limit = 1024);
    `);
  }
}
