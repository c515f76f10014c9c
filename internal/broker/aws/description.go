package aws

import (
	"maps"

	"github.com/ulak-webhooks/ulak/destination"
)

const (
	regionHelp   = "The code of the AWS region."
	keyIDHelp    = "The id of an IAM user's access key. Leave it empty to use a role."
	secretHelp   = "The secret of that key."
	roleHelp     = "Instead of a key: a role in your account that has the trust policy shown here."
	endpointHelp = "Leave it empty for AWS. For another provider, enter its address."
	policyHelp   = "Give the user or role this IAM policy. With a KMS key of your own, also allow kms:GenerateDataKey and kms:Decrypt on it."
	trustHelp    = "If you use a role, give it this trust policy."
)

// What can be wrong with a field.
const (
	notARegion     = "must be a region's code, such as eu-central-1"
	notAPlainURL   = "must be a plain URL, without a user name, a query or a fragment"
	roleAndKey     = "cannot be combined with an access key; give one or the other"
	notARole       = "must be a role's ARN, of the form arn:aws:iam::ACCOUNT_ID:role/NAME"
	noKeyID        = "is required, with secretAccessKey, unless roleArn is given"
	noSecret       = "is required with accessKeyId"
	notAKeyID      = "must be the key's id alone, without spaces, commas or slashes"
	temporaryKey   = "belongs to a temporary key, which soon expires; give an IAM user's key, or roleArn"
	roleOutsideAWS = "works only with the service's own https address at AWS; use that address, or give an access key"
)

// RegionField describes config.region. It is an address where the host is made from it.
func RegionField(isAddress bool) destination.Field {
	return destination.Field{Name: "region", Label: "Region", Help: regionHelp, Example: "eu-central-1", Required: true, Address: isAddress}
}

// EndpointField describes config.endpoint.
func EndpointField() destination.Field {
	return destination.Field{Name: "endpoint", Label: "Service URL", Help: endpointHelp, Address: true}
}

// CredentialFields describes a key and a role.
func CredentialFields() []destination.Field {
	return []destination.Field{
		{Name: "accessKeyId", Label: "Access key ID", Help: keyIDHelp, Plain: true},
		{Name: "secretAccessKey", Label: "Secret access key", Help: secretHelp},
		{Name: "roleArn", Label: "Role ARN", Help: roleHelp, Example: "arn:aws:iam::111122223333:role/webhooks", Plain: true},
	}
}

// Translations adds the texts of this package to a kind's own Turkish ones.
func Translations(turkish map[string]string) map[string]map[string]string {
	maps.Copy(turkish, map[string]string{
		"Region":            "Bölge",
		"Service URL":       "Hizmet URL'si",
		"Access key ID":     "Erişim anahtarı kimliği",
		"Secret access key": "Gizli erişim anahtarı",
		"Role ARN":          "Rol ARN'si",
		regionHelp:          "AWS bölgesinin kodu.",
		keyIDHelp:           "Bir IAM kullanıcısının erişim anahtarının kimliği. Rol kullanmak için boş bırakın.",
		secretHelp:          "Bu anahtarın gizli değeri.",
		roleHelp:            "Anahtar yerine: hesabınızda, burada gösterilen güven politikasına sahip bir rol.",
		endpointHelp:        "AWS için boş bırakın. Başka bir sağlayıcı için onun adresini girin.",
		trustHelp:           "Rol kullanıyorsanız role bu güven politikasını verin.",
		policyHelp: "Kullanıcıya veya role bu IAM politikasını verin. Kendi KMS anahtarınız varsa onun için " +
			"kms:GenerateDataKey ve kms:Decrypt izinlerini de verin.",

		notARegion:     "eu-central-1 gibi bir bölge kodu olmalı",
		notAPlainURL:   "kullanıcı adı, sorgu veya # içermeyen yalın bir URL olmalı",
		roleAndKey:     "erişim anahtarıyla birlikte verilemez; yalnızca birini girin",
		notARole:       "arn:aws:iam::HESAP_NO:role/AD biçiminde bir rol ARN'si olmalı",
		noKeyID:        "rol verilmediyse gizli erişim anahtarıyla birlikte gereklidir",
		noSecret:       "erişim anahtarı kimliğiyle birlikte gereklidir",
		notAKeyID:      "yalnızca anahtarın kimliği olmalı; boşluk, virgül veya eğik çizgi içeremez",
		temporaryKey:   "süresi yakında dolacak geçici bir anahtara ait; bir IAM kullanıcısının anahtarını veya bir rol girin",
		roleOutsideAWS: "yalnızca hizmetin AWS'deki kendi https adresiyle çalışır; o adresi kullanın veya bir erişim anahtarı girin",
	})
	return map[string]map[string]string{"tr": turkish}
}
