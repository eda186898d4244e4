package main

import "strings"

// The vocabulary is in switches, which compile to searches with no start-up work.
// Names are squeezed: lower case, with nothing between their words.

// plainName knows the names that mean a page wherever they are in a path.
func plainName(name string) string {
	switch name {
	case "login", "logon", "signin", "signon", "wplogin", "servicelogin", "customerauthentication", "loginsignup",
		"signinsignup", "loginorregister", "einloggen", "seconnecter", "iniciarsesion", "iniciarsesión", "iniciosesion",
		"iniciarsessao", "inloggen", "logowanie", "zaloguj", "zalogujsie", "prihlaseni", "prihlasenie", "prihlasit",
		"belepes", "bejelentkezes", "autentificare", "loggain", "logginn", "logind", "kirjaudu", "girisyap", "uyegirisi",
		"dangnhap", "войти", "вход", "登录", "登入", "ログイン", "로그인":
		return login
	case "signup", "createaccount", "createanaccount", "accountcreate", "newaccount", "createprofile", "registeraccount",
		"registernewuser", "wpsignup", "kontoerstellen", "benutzerkontoanlegen", "creercompte", "creeruncompte",
		"creationcompte", "crearcuenta", "criarconta", "cadastrese", "registrarse", "registrati", "registrieren",
		"registreren", "zarejestruj", "uyeol", "kayitol", "dangky", "注册", "会員登録", "新規登録", "회원가입":
		return signup
	case "lostpw", "forgotpw", "resetpw", "pwforgot", "pwreset", "fpass", "accountrecovery", "recoveraccount", "找回密码":
		return passwordReset
	case "account", "myaccount", "youraccount", "accountsettings", "usersettings", "accountmanagement", "manageaccount",
		"accountdetails", "accountsecurity", "accountinformation", "editaccount", "editprofile", "profileedit",
		"updateprofile", "myprofile", "deleteaccount", "accountdelete", "deletemyaccount", "closeaccount", "accountclose",
		"removeaccount", "cancelaccount", "deactivateaccount", "changeemail", "changecredentials", "usercp", "mypage",
		"meinkonto", "kundenkonto", "moncompte", "espaceclient", "micuenta", "minhaconta", "ilmioaccount", "mijnaccount",
		"mojekonto", "mujucet", "mittkonto", "hesabim":
		return account
	case "cart", "shoppingcart", "shopcart", "viewcart", "addtocart", "shoppingbag", "shoppingbasket", "warenkorb",
		"winkelwagen", "winkelmand", "winkelmandje", "carrito", "carrinho", "carrello", "koszyk", "kosik", "varukorg",
		"handlekurv", "ostoskori", "sepetim", "giohang", "korzina", "корзина", "购物车":
		return cart
	case "checkout", "checkouts", "onestepcheckout", "onepagecheckout", "placeorder", "confirmorder", "orderpay", "kasse",
		"zurkasse", "afrekenen", "finalizarcompra", "finalizarpedido", "pokladna", "oformleniezakaza":
		return checkout
	case "newthread", "newtopic", "newpost", "createpost", "postthread", "createtopic", "postnew":
		return postCreate
	case "newreply", "addreply", "postreply", "addcomment", "postcomment", "newcomment", "wpcommentspost", "writereview",
		"writeareview":
		return comment
	case "editpage":
		return wikiEdit
	case "wpadmin", "phpmyadmin", "adminpanel", "admincp":
		return admin
	}
	return ""
}

// finalName knows the names that mean a page only at the end of a path, because
// elsewhere they are often just words.
//
//nolint:misspell // not all English
func finalName(name string) string {
	switch name {
	case "auth", "authenticate", "clientarea", "clientportal", "customerportal", "patientportal", "memberportal", "membersarea",
		"memberarea", "identificacion", "ingreso", "autenticacao", "avtorizaciya", "avtorizatsiya", "uyegiris", "inlog", "logar",
		"sso", "anmelden", "anmeldung", "connexion", "authentification", "entrar", "ingresar", "acceder", "acceso", "accedi", "aanmelden", "prijava", "giris", "masuk",
		"vhod":
		return login
	case "register", "registration", "registrations", "regist", "reg", "join", "joinnow", "newuser", "freetrial", "starttrial", "startfreetrial", "newcustomer", "createuser", "neukunde",
		"newmember", "nouveaumembre", "becomeamember", "regisztralas",
		"registrierung", "inscription",
		"sinscrire", "registro", "registrar", "cadastro", "cadastrar", "registo", "registrazione", "iscrizione",
		"registratie", "rejestracja", "registrace", "registracia", "registracija", "registraciya", "registratsiya", "registracion", "uyelik", "rejestruj",
		"regisztracio",
		"inregistrare", "registrer", "registrera", "registrering", "rekisteroidy", "kayit", "daftar", "регистрация":
		return signup
	case "forgot", "forgotten", "remind", "lostpass", "newpassword", "passwordhelp", "recover", "restorepass",
		"passwordassistance":
		return passwordReset
	case "settings", "preferences", "prefs", "profile", "deactivate", "unregister", "konto", "compte", "einstellungen",
		"parametres", "configuracion", "configuracoes", "impostazioni", "ustawienia", "instellingen", "profil", "perfil",
		"profilo":
		return account
	case "basket", "panier", "cesta", "kosar", "sepet", "kurv", "keranjang":
		return cart
	case "paynow", "bezahlen", "kassa":
		return checkout
	case "upload", "uploadfile", "uploadfiles", "fileupload", "uploadimage", "uploadvideo", "uploadwizard", "hochladen",
		"televerser":
		return upload
	case "posting":
		return postCreate
	case "reply":
		return comment
	case "subscribe", "unsubscribe", "newslettersignup", "newslettersubscribe", "abonnieren", "sabonner", "suscribirse",
		"suscribete":
		return subscribe
	case "admin", "cpanel":
		return admin
	case "authorize":
		return oauthConsent
	}
	return ""
}

// Parts of the names of pages about a password.
var (
	passwordWords = []string{
		"pass", "pwd", "senha", "contrase", "wachtwoord", "hasl", "hesl", "jelsz", "parol", "sifre", "losenord", "kennwort",
		"salasana",
		"slaptazod", "adgangskode", "clave", "matkhau", "пароль",
	}
	forgettingWords = []string{
		"forg", "lost", "reset", "recover", "remind", "restore", "retriev", "request", "send", "vergess", "vergeten",
		"oubli", "perdu", "recuper", "olvid", "esquec", "restablecer", "redefinir", "ricorda", "dimenticat", "przypomn",
		"zapom", "elfelejt", "unuttum", "glomt", "vosstanov", "primin",
	}
	changingWords = []string{
		"change", "update", "edit", "aendern", "andern", "ändern", "modif", "alterar", "cambia", "zmian", "wijzig",
	}
	// headlineWords mark articles, and other words that hold "pass".
	headlineWords = []string{
		"how", "why", "what", "never", "with", "social", "less", "example", "template", "tips", "guide", "help", "faq", "problem", "issue",
		"best", "manager", "passport", "passage", "passenger", "passion", "passive", "bypass",
		"compass",
	}
)

// settingAfter knows the segments below which a site keeps things to read.
func settingAfter(segment string) setting {
	switch segment {
	case "blob", "blame", "tree", "raw", "src", "source", "commit", "commits", "package", "packages", "crates", "crate",
		"gems", "artifact", "plugins", "javadoc", "apidocs", "node_modules":
		return source
	case "docs", "doc", "documentation", "manual", "manuals", "man", "guide", "guides", "tutorial", "tutorials", "reference",
		"api", "apis", "cli", "sdk", "examples", "blocks", "man-pages", "manpages",
		"project", "components", "templates", "help", "hc", "kb", "faq",
		"faqs", "knowledge-base", "answers", "article", "articles", "blog", "blogs", "wiki", "questions", "tag",
		"tags", "topics", "category", "categories", "search", "glossary", "dictionary", "define", "definition", "r", "author", "hilfe", "aide", "ayuda", "ajuda", "pomoc":
		return prose
	case "news", "products", "product", "features", "solutions", "collections", "learn", "library":
		return catalogue
	}
	return application
}

// labelType knows the subdomains that sites give to these pages.
func labelType(label string, frontDoor bool) string {
	switch label {
	case "login", "logon", "signin", "sign-in", "weblogin", "sso", "auth", "idp", "shibboleth", "oauth", "passport":
		return login
	case "signup", "register", "registration", "join":
		return signup
	case "account", "accounts", "myaccount", "myaccounts":
		return account
	case "checkout":
		return checkout
	case "cart":
		return cart
	case "subscribe":
		return subscribe
	case "admin", "cpanel":
		return admin
	case "app", "dashboard", "dash", "my", "secure", "id", "identity", "console", "panel", "portal", "member", "members", "client",
		"clients", "customer", "customers", "profile", "manage", "webmail":
		if frontDoor { // an application's front door; deeper pages are often public
			return login
		}
	}
	if frontDoor && (strings.HasSuffix(label, "login") || strings.HasSuffix(label, "account")) {
		return login
	}
	return ""
}

// topName knows the names that mean a page only at the top of a site, each with
// whether the pages below it count too.
func topName(name string) (pageType string, below bool) {
	switch name {
	case "auth", "sso", "saml", "idp", "adfs":
		return login, true
	case "register", "registration", "join":
		return signup, true
	case "settings":
		return account, true
	case "admin", "administrator":
		return admin, true
	case "submit", "compose":
		return postCreate, false
	case "trial", "enroll":
		return signup, false
	case "authentication", "enter", "cabinet", "session", "identification":
		return login, false
	case "password", "recovery", "reset", "restore", "reminder":
		return passwordReset, false
	case "customer", "members":
		return account, false
	}
	return "", false
}
