package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/address"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

var contactIDs = tenantIDsOf(tenantAPI.contacts, func(c client.Contact) (string, string) { return c.ID, c.Email })

func newContactsCommand() *cobra.Command {
	return family("contacts", "Manage who gets mail about a tenant's endpoints", newContactsListCommand,
		newContactAddCommand(), newContactDeleteCommand())
}

func newContactsListCommand() *cobra.Command {
	command, list := newListing("List a tenant's contacts")
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		heading := []string{"ID", "EMAIL", "LANGUAGE", "GETS MAIL"}
		return printList(r.printer, list, tenant.contacts(ctx, listFilter{}, list.most()), heading, func(c client.Contact) []string {
			getsMail := "yes"
			switch {
			case !c.Confirmed:
				getsMail = "no (unconfirmed)"
			case !c.GetsMail:
				getsMail = "no (the server has no --smtp-url)"
			}
			return []string{c.ID, c.Email, string(c.Language), getsMail}
		})
	})
	return command
}

func newContactAddCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "add EMAIL", Aliases: []string{"create"}, Short: "Add a contact, or ask it again to confirm", Args: arguments(1, 1),
		Example: `  ulak contacts add ops@example.com --tenant acme --language tr`,
	}
	language := command.Flags().String("language", "", "`language` of its mail: en or tr (default: en)")
	suggest(command, "language", webhook.ContactLanguages...)
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		contact, err := tenant.AddContact(ctx, client.ContactInput{Email: args[0], Language: client.ContactLanguage(*language)})
		switch {
		case err != nil:
			return err
		case !contact.Confirmed:
			defer r.remark("A mail asks it to confirm. Until it has, it gets no other.")
		case !contact.GetsMail:
			defer r.remark("It gets no mail until the server has --smtp-url.")
		}
		return r.result(contact, fieldsOf(contact))
	})
	return command
}

func newContactDeleteCommand() *cobra.Command {
	command := &cobra.Command{Use: "delete ID|EMAIL", Aliases: []string{"remove", "rm"}, Short: "Remove a contact"}
	return forOne(command, contactIDs, func(ctx context.Context, p *printer, tenant tenantAPI, name string) error {
		id, err := contactID(ctx, tenant, name)
		if err != nil {
			return err
		}
		if err := tenant.DeleteContact(ctx, id); err != nil {
			return err
		}
		p.remark("Contact %s is removed.", id)
		return nil
	})
}

// contactID looks an address up here, so that it is in no URL for a proxy to log.
func contactID(ctx context.Context, tenant tenantAPI, name string) (string, error) {
	if !strings.Contains(name, "@") {
		return name, nil
	}
	email, err := address.ParseEmail(name)
	if err != nil {
		return "", withStatus(exitBadInput, err)
	}
	for contact, err := range tenant.contacts(ctx, listFilter{}, 0) {
		if err != nil || contact.Email == email {
			return contact.ID, err
		}
	}
	return "", withStatus(exitNotFound, webhook.NotFound("contact", email))
}
