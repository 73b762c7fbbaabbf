import { Migration } from '@mikro-orm/migrations';

export class Reminders extends Migration {
  override up(): void {
    this.addSql(`
      alter table notices add after_seq integer;
      update notices set after_seq = coalesce((
          select seq from messages where conversation_id = notices.conversation_id and created_at <= notices.created_at
          order by seq desc limit 1), 0)
        where author is null;
      create index on notices (conversation_id, after_seq) where after_seq is not null;

      alter table bookings add channel_account text;
      update bookings set channel_account = kind || ':' || account_id from channels where channels.id = channel_id;
    `);
  }
}
