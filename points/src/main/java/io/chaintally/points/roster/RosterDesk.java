package io.chaintally.points.roster;

import com.clickhouse.client.api.Client;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import java.util.List;

/** Where commands and routes reach a roster. It adds the rules that need the programme's file. */
public record RosterDesk(Programme programme, RosterBook book) {
  public RosterDesk(Programme programme, Client clickHouse) {
    this(programme, new RosterBook(clickHouse, programme.name()));
  }

  /** The canonical form, or an {@link IllegalArgumentException} that says what is expected. */
  public String address(String text) {
    return programme.addresses().spell(text);
  }

  /** As {@link RosterBook#add}. Addresses that are linked are one person. */
  @CanIgnoreReturnValue
  public RosterBook.Outcome add(List<Entry> entries) {
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      if (entry.kind() == Entry.Kind.REFERRAL
          && !entry.address().equals(entry.referrer())
          && accountOf(entry.address()).equals(accountOf(entry.referrer()))) {
        throw new Refusal(
            i,
            "%s cannot refer %s, which is linked to it"
                .formatted(entry.referrer(), entry.address()),
            "Name another referrer");
      }
    }
    return book.add(entries);
  }

  private String accountOf(String address) {
    return programme.accountOf(address, Span.NEVER);
  }
}
