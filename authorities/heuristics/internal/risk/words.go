package risk

// brands are names that phishing often borrows.
var brands = wordList{
	'a': {
		"adobe", "airbnb", "alibaba", "aliexpress", "alipay", "allegro", "allegrolokalnie", "amazon", "americanexpress", "amex", "anthropic",
		"aol", "apple", "appleid", "aruba", "att", "auspost",
	},
	'b': {
		"bancochile", "bancolombia", "bancoposta", "bankofamerica", "banreservas", "barclays", "bbva", "bendigo", "bet365",
		"binance", "bitfinex", "bitget", "bitmart", "bitpanda", "bitvavo", "bitwarden", "blockfi", "bnpparibas", "bofa",
		"booking", "bradesco", "btinternet", "bybit",
	},
	'c': {
		"caixa", "canadapost", "capitalone", "cashapp", "chase", "chatgpt", "chronopost", "citibank", "claude", "cloudflare",
		"codashop", "coinbase", "coinsquare", "colissimo", "comcast", "commbank", "commerzbank", "commsec", "correios",
		"correos", "creditagricole",
	},
	'd': {"daiwa", "defillama", "desjardins", "dhl", "discord", "disney", "docker", "docomo", "docusign", "dpd", "dropbox"},
	'e': {"easybank", "ebay", "ekinet", "electrum", "eposcard", "etherscan", "evri", "exodus", "ezdrive", "ezpass"},
	'f': {"facebook", "faceit", "fastrak", "fedex", "findmy", "freefire"},
	'g': {"garena", "gemini", "github", "gitlab", "gmail", "godaddy", "google"},
	'h': {"hmrc", "hotmail", "hsbc", "huggingface", "hyperliquid"},
	'i': {
		"icloud", "imtoken", "indiapost", "ingdirect", "inpost", "instagram", "interac", "interbank", "intesa", "intuit", "ionos", "irs",
		"itau", "itunes",
	},
	'j': {"japanpost", "jcb"},
	'k': {"kakao", "kraken", "kucoin", "kuronekoyamato"},
	'l': {"laposte", "lastpass", "ledger", "linkedin", "lloydsbank"},
	'm': {
		"magalu", "mastercard", "mercadolibre", "mercadolivre", "mercadopago", "mercari", "meta", "metamask", "microsoft", "mizuho",
		"mobilelegends", "monex", "mufg", "mygov",
	},
	'n': {"natwest", "naver", "navyfederal", "ndax", "netflix", "nomura", "nordea", "norton", "npmjs", "nubank"},
	'o': {"office", "office365", "okta", "okx", "olx", "onedrive", "openai", "opensea", "orange", "outlook"},
	'p': {
		"pancakeswap", "paypal", "paypay", "phantom", "postbank", "poste", "postfinance", "postnl", "postnord", "promerica",
		"pubg", "purolator", "pypi",
	},
	'q': {"qantas"},
	'r': {"raiffeisen", "rakuten", "revolut", "robinhood", "roblox", "robux", "royalbank", "royalmail"},
	's': {
		"safepal", "sagawa", "saison", "santander", "sbisec", "schwab", "scotiabank", "sharepoint", "shopee", "shopify",
		"smbc", "snapchat", "solflare", "sparkasse", "spotify", "standardbank", "steam", "steamcommunity", "steampowered",
		"stripe", "sunpass", "swedbank", "swisscom", "swisspass",
	},
	't': {
		"telegram", "telstra", "tiktok", "tmobile", "tokenpocket", "trezor", "truist", "trustwallet", "twitch", "twitter",
	},
	'u': {"ukrposhta", "unicredit", "uniswap", "uphold", "ups", "usaa", "usbank", "usps"},
	'v': {"venmo", "verizon", "vinted", "visa", "viseca", "vodafone", "volksbank"},
	'w': {"walletconnect", "walmart", "wellsfargo", "westpac", "wetransfer", "whatsapp", "wikimedia", "wikipedia"},
	'x': {"xfinity"},
	'y': {"yahoo", "yamato", "youtube"},
	'z': {"zimbra", "zoom"},
}

// everydayBrands are the brands that are also common words, or one slip away
// from one. Sorted.
var everydayBrands = []string{
	"allegro", "apple", "aruba", "bitget", "bitmart", "booking", "caixa", "chase", "claude", "correios", "correos",
	"discord", "disney", "docker", "exodus", "faceit", "findmy", "gemini", "gitlab", "inpost", "interac", "intuit",
	"ionos", "kakao", "kraken", "laposte", "ledger", "mercari", "meta", "monex", "mygov", "naver", "norton", "nubank",
	"office", "orange", "outlook", "paypay", "phantom", "postbank", "poste", "revolut", "saison", "shopee", "steam",
	"stripe", "telegram", "truist", "twitch", "twitter", "uphold", "vinted", "visa", "yamato", "zoom",
}

// lentBrands are in many honest names: projects such as github-readme-stats, and
// local banks. Only a trick with one of them counts. Sorted.
var lentBrands = []string{
	"anthropic", "chatgpt", "claude", "cloudflare", "docker", "github", "gitlab", "huggingface", "npmjs", "okta",
	"openai", "pypi", "raiffeisen", "shopify", "sparkasse", "stripe", "volksbank", "wikimedia", "wikipedia",
}

// typoTargets are the brands so famous, and so unlike other words, that a name
// one slip away is no accident. Sorted.
var typoTargets = []string{
	"amazon", "anthropic", "binance", "cloudflare", "coinbase", "docusign", "dropbox", "facebook", "github", "google",
	"huggingface", "icloud", "instagram", "linkedin", "metamask", "microsoft", "netflix", "npmjs", "paypal", "steamcommunity",
	"wellsfargo", "whatsapp", "wikipedia", "youtube",
}

// lures are words that phishing hosts favour.
var lures = wordList{
	'a': {"account", "airdrop", "alert", "appeal", "auth"},
	'b': {"billing", "bonus"},
	'c': {"claim", "confirm", "connect", "customer"},
	'd': {"delivery"},
	'g': {"giris"},
	'h': {"helpdesk"},
	'i': {"invoice"},
	'l': {"login", "logon"},
	'm': {"mailbox"},
	'n': {"notice"},
	'o': {"official"},
	'p': {"parcel", "password", "payment"},
	'r': {"recover", "redeem", "refund", "restore", "reward"},
	's': {"secure", "security", "signin", "sso", "support", "suspend"},
	't': {"tracking"},
	'u': {"unlock", "update"},
	'v': {"validat", "verif"},
	'w': {"wallet", "webmail"},
}

// baits are the lures that no honest site joins to another's brand.
var baits = wordList{
	'a': {"account"},
	'b': {"billing"},
	'c': {"confirm"},
	'l': {"login", "logon"},
	'p': {"password"},
	'r': {"recover", "refund"},
	's': {"secure", "signin", "suspend"},
	'u': {"unlock"},
	'v': {"validat", "verif"},
}

// programExtensions mark files that run when they are opened. Sorted.
var programExtensions = []string{
	"apk", "appx", "bat", "cmd", "cpl", "dmg", "exe", "hta", "lnk", "msi", "msix", "pif", "scr", "vbe", "vbs", "wsf",
}

// documentExtensions are what such files pretend to be. Sorted.
var documentExtensions = []string{
	"doc", "docx", "gif", "jpeg", "jpg", "mp3", "mp4", "pdf", "png", "ppt", "pptx", "rtf", "txt", "xls", "xlsx",
}

// commonEndings make text look like a domain, as does any country's code. Sorted.
var commonEndings = []string{"app", "com", "dev", "edu", "gov", "info", "net", "org"}

// countryLevels are the labels under which countries register sites. Sorted.
var countryLevels = []string{"ac", "co", "com", "edu", "go", "gob", "gov", "ne", "net", "or", "org"}
