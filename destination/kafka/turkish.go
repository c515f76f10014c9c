package kafka

// turkish holds the labels, the help, and the problems that Check reports.
func turkish() map[string]string {
	return map[string]string{
		"Brokers":     "Aracılar (broker)",
		"Topic":       "Konu (topic)",
		"TLS":         "TLS",
		"Mechanism":   "Yöntem",
		"User name":   "Kullanıcı adı",
		"Password":    "Parola",
		brokersHelp:   "Kümenin bir veya daha fazla başlangıç sunucusu; sunucu:port biçiminde, virgülle ayrılmış.",
		topicHelp:     "Yazılacak konu; önceden oluşturulmuş olmalıdır.",
		tlsHelp:       "Bu değer false olmadıkça bağlantılar şifrelenir.",
		mechanismHelp: "Girişin SASL yöntemi; küme giriş istemiyorsa üç alanı da boş bırakın.",
		usernameHelp:  "SASL kullanıcısı veya API anahtarı.",
		passwordHelp:  "Bu kullanıcının parolası veya API gizli anahtarı.",
		aclHelp:       "Küme ACL kullanıyorsa bunu, USERNAME yerine kullanıcının adını yazarak yönetici olarak çalıştırın.",

		"is required to log in":                        "giriş için gereklidir",
		"must be true or false":                        "true veya false olmalıdır",
		"must be true for an SSL or SASL_SSL listener": "SSL veya SASL_SSL dinleyicisi için true olmalıdır",
		"must be false for a PLAINTEXT or SASL_PLAINTEXT listener, to which nothing is encrypted": "" +
			"hiçbir şeyin şifrelenmediği PLAINTEXT veya SASL_PLAINTEXT dinleyicisi için false olmalıdır",
		"must be one of PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 to log in with a user name": "" +
			"kullanıcı adıyla giriş için PLAIN, SCRAM-SHA-256 veya SCRAM-SHA-512 olmalıdır",
		"must not hold a user name or password, which have settings of their own": "" +
			"kullanıcı adı veya parola içermemelidir; bunların kendi alanları vardır",
		"must list at least one broker, as host:port": "sunucu:port biçiminde en az bir aracı içermelidir",
		"must list each broker as host:port, and not as a URL of something else": "" +
			"her aracıyı başka bir hizmetin URL'si olarak değil, sunucu:port biçiminde içermelidir",
		"must list each broker as host:port, such as kafka.example.com:9092": "" +
			"her aracıyı kafka.example.com:9092 gibi, sunucu:port biçiminde içermelidir",
		"must list at most 32 brokers; a few are enough to find the rest": "" +
			"en fazla 32 aracı içermelidir; diğerlerini bulmak için birkaçı yeterlidir",
		"mixes addresses with and without TLS; list those of one listener": "" +
			"TLS'li ve TLS'siz adresleri birlikte içeriyor; tek bir dinleyicinin adreslerini yazın",
		"must be the name of one topic: up to 249 ASCII letters, digits, dots, hyphens and underscores": "" +
			"tek bir konunun adı olmalıdır: en fazla 249 karakter; a-z ve A-Z harfleri, rakam, nokta, tire ve alt çizgi",
	}
}
