package main

import "strings"

// The vocabulary is in switches, which compile to searches with no start-up work.
// Names are squeezed: lower case, with nothing between their words.

// plainName knows the names that mean a page wherever they are in a path.
func plainName(name string) string {
	switch name {
	case "login", "logon", "signin", "signon", "wplogin", "servicelogin", "customerauthentication", "loginsignup",
		"signinsignup", "loginorregister", "einloggen", "seconnecter", "iniciarsesion", "iniciarsesión", "iniciosesion",
		"iniciarsessao", "inloggen", "logowanie", "zaloguj", "zalogujsie", "prihlaseni", "prihlasenie", "prihlasit", "belepes",
		"bejelentkezes", "autentificare", "loggain", "logginn", "logind", "kirjaudu", "girisyap", "uyegirisi", "dangnhap",
		"войти", "вход", "登录", "登入", "ログイン", "로그인", "sessionnew", "usersession", "usersessions", "singlesignon", "iniciodesesion",
		"identifiezvous", "sidentifier", "meconnecter", "zalogovat", "prihlasitse", "kirjaudusisaan", "kirjautuminen",
		"prisijungti", "prisijungimas", "logisisse", "oturumac", "увійти", "вхід", "авторизация", "登陆", "登錄":
		return login
	case "signup", "createaccount", "createanaccount", "accountcreate", "newaccount", "createprofile", "registeraccount",
		"registernewuser", "wpsignup", "kontoerstellen", "benutzerkontoanlegen", "creercompte", "creeruncompte", "creationcompte",
		"crearcuenta", "criarconta", "cadastrese", "registrarse", "registrati", "registrieren", "registreren", "zarejestruj",
		"uyeol", "kayitol", "dangky", "注册", "会員登録", "新規登録", "회원가입", "createyouraccount", "createnewaccount", "createfreeaccount",
		"accountcreation", "neueskonto", "kontoanlegen", "kundenkontoanlegen", "creermoncompte", "creationdecompte",
		"nouveaucompte", "crearunacuenta", "nuevacuenta", "registrate", "novaconta", "creaaccount", "accountaanmaken",
		"zalozkonto", "utworzkonto", "skapakonto", "opretkonto", "yeniuye", "hesapolustur", "註冊", "nowekonto", "profilesadd",
		"memberjoin", "joinmember", "userjoin", "joinnow":
		return signup
	case "lostpw", "forgotpw", "resetpw", "pwforgot", "pwreset", "fpass", "accountrecovery", "recoveraccount", "找回密码",
		"lostpwd", "forgotpwd", "sendpw", "findpw", "findid", "forgotid", "forgotusername", "forgotlogin", "lostlogin",
		"retrievelogin", "iforgot", "quenmatkhau", "忘记密码":
		return passwordReset
	case "account", "myaccount", "youraccount", "accountsettings", "usersettings", "accountmanagement", "manageaccount",
		"accountdetails", "accountsecurity", "accountinformation", "editaccount", "editprofile", "profileedit", "updateprofile",
		"myprofile", "deleteaccount", "accountdelete", "deletemyaccount", "closeaccount", "accountclose", "removeaccount",
		"cancelaccount", "deactivateaccount", "changeemail", "changecredentials", "usercp", "mypage", "meinkonto", "kundenkonto",
		"moncompte", "espaceclient", "micuenta", "minhaconta", "ilmioaccount", "mijnaccount", "mojekonto", "mujucet", "mittkonto",
		"hesabim", "useraccount", "customeraccount", "memberaccount", "clientaccount", "accountinfo", "accountsummary",
		"accountoverview", "accountpreferences", "accountcancel", "profilesettings", "userpanel", "myinfo", "mysettings",
		"miperfil", "meuperfil", "editarperfil", "meusdados", "misdatos", "meinedaten", "monprofil", "mijngegevens",
		"lichnyjkabinet", "accountshow":
		return account
	case "cart", "shoppingcart", "shopcart", "viewcart", "addtocart", "shoppingbag", "shoppingbasket", "warenkorb",
		"winkelwagen", "winkelmand", "winkelmandje", "carrito", "carrinho", "carrello", "koszyk", "kosik", "varukorg",
		"handlekurv", "ostoskori", "sepetim", "giohang", "korzina", "корзина", "购物车", "addcart":
		return cart
	case "checkout", "checkouts", "onestepcheckout", "onepagecheckout", "placeorder", "confirmorder", "orderpay", "kasse",
		"zurkasse", "afrekenen", "finalizarcompra", "finalizarpedido", "pokladna", "oformleniezakaza", "checkoutnow",
		"securecheckout", "guestcheckout", "expresscheckout", "startcheckout", "begincheckout", "quickcheckout", "gocheckout",
		"checkoutshipping", "checkoutpayment", "checkoutconfirmation", "revieworder", "submitorder", "fecharpedido",
		"tramitarpedido", "validercommande", "bestellabschluss":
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
func finalName(name string) string {
	switch name {
	case "auth", "authenticate", "clientarea", "clientportal", "customerportal", "patientportal", "memberportal",
		"membersarea", "memberarea", "identificacion", "ingreso", "autenticacao", "avtorizaciya", "avtorizatsiya", "uyegiris",
		"inlog", "logar", "sso", "anmelden", "anmeldung", "connexion", "authentification", "entrar", "ingresar", "acceder",
		"acceso", "accedi", "aanmelden", "prijava", "giris", "masuk", "vhod", "authn", "signinup", "memberaccess", "clientaccess",
		"customerarea", "customercenter", "clientcenter", "kundenbereich", "kundencenter", "kundenportal", "mitgliederbereich",
		"areaclientes", "areacliente", "areadocliente", "areariservata", "areaclienti", "areaprivada", "espacemembre",
		"espacepersonnel", "identificacao", "identificarse", "autenticacion", "autenticazione", "acessar", "acesso",
		"autorizacia", "autorizace", "logare", "conectare", "prijavi", "vxod", "vojti", "voiti", "loggin", "logga", "usercenter":
		return login
	case "register", "registration", "registrations", "regist", "reg", "newuser", "freetrial", "starttrial", "startfreetrial",
		"newcustomer", "createuser", "neukunde", "newmember", "nouveaumembre", "becomeamember", "regisztralas", "registrierung",
		"inscription", "sinscrire", "registro", "cadastro", "cadastrar", "registo", "registrazione", "iscrizione", "registratie",
		"rejestracja", "registrace", "registracia", "registracija", "registraciya", "registratsiya", "registracion", "uyelik",
		"rejestruj", "regisztracio", "inregistrare", "registrer", "registrera", "registrering", "rekisteroidy", "kayit", "daftar",
		"регистрация", "joinfree", "joinform", "enroll", "enrol", "newclient", "adduser", "openaccount", "nuevousuario",
		"nuevocliente", "novousuario", "novocliente", "nouveauclient", "inscrivezvous", "inscrever", "inscrevase", "iscriviti",
		"registrovat", "registreer", "registreeru", "registreerimine", "registrasi", "registrirajse", "registracja",
		"registraciia", "registrazia", "rekisterointi", "rekisteroityminen", "inregistreaza", "blimedlem", "blivmedlem", "kaydol",
		"pendaftaran", "реєстрація", "becomemember":
		return signup
	case "forgot", "forgotten", "remind", "lostpass", "newpassword", "passwordhelp", "recover", "restorepass",
		"passwordassistance", "newpass", "lostusername", "cantlogin":
		return passwordReset
	case "settings", "preferences", "prefs", "deactivate", "unregister", "konto", "compte", "einstellungen", "parametres",
		"configuracion", "configuracoes", "impostazioni", "ustawienia", "instellingen", "profile", "profil", "perfil", "profilo":
		return account
	case "basket", "panier", "cesta", "kosar", "sepet", "kurv", "keranjang":
		return cart
	case "paynow", "bezahlen", "kassa", "makepayment", "makeapayment", "paybill", "caisse":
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

// padding is what sites put around a page's name.
var padding = []string{
	"account", "action", "affiliate", "ajax", "app", "auth", "begin", "benutzer", "business", "buyer", "candidate", "client",
	"cliente", "clientes", "clients", "compte", "controller", "customer", "customers", "dealer", "default", "display", "do",
	"email", "employee", "employer", "form", "forum", "free", "guest", "home", "index", "info", "konto", "kunden", "landing",
	"main", "member", "members", "membership", "membre", "mobile", "my", "new", "now", "online", "page", "partner", "patient",
	"portal", "process", "quick", "screen", "secure", "self", "seller", "shop", "short", "show", "site", "start", "step",
	"store", "student", "submit", "user", "users", "usuario", "usuarios", "utente", "vendor", "view", "web", "wholesale",
}

// Parts of the names of pages about a password.
var (
	passwordWords = []string{
		"pass", "pwd", "senha", "contrase", "wachtwoord", "hasl", "hesl", "jelsz", "parol", "sifre", "losenord", "kennwort",
		"salasana", "slaptazod", "adgangskode", "clave", "matkhau", "пароль", "pswd", "passwort", "lozink", "sandi", "wagwoord",
	}
	forgettingWords = []string{
		"forg", "lost", "reset", "recover", "remind", "restore", "retriev", "request", "send", "vergess", "vergeten", "oubli",
		"perdu", "recuper", "olvid", "esquec", "restablecer", "redefinir", "ricorda", "dimenticat", "przypomn", "zapom",
		"elfelejt", "unuttum", "glomt", "vosstanov", "primin", "neues", "nouveau", "nueva", "reinit", "reimposta", "zuruck",
		"zurueck", "odzysk", "obnov", "zabud", "zaborav", "emlekez", "glemt", "unoht", "herstel", "lembr", "lupa", "zabyl",
		"sifirla", "восстанов", "забыл",
	}
	changingWords = []string{
		"change", "update", "edit", "aendern", "andern", "ändern", "modif", "alterar", "cambia", "zmian", "wijzig",
	}
	// headlineWords mark articles, and longer words that happen to hold a page's name.
	headlineWords = []string{
		"how", "why", "what", "never", "with", "social", "less", "example", "template", "tips", "guide", "help", "faq", "problem",
		"issue", "best", "manager", "passport", "passage", "passenger", "passion", "passive", "bypass", "compass", "credit",
		"signing", "signinum", "assignin", "designin", "logout", "plugin", "tutorial", "explained", "design", "using", "without",
		"attack", "bug", "broken", "pattern", "library", "component", "cheat",
	}
)

// settingAfter knows the segments below which a site keeps things to read.
func settingAfter(segment string) setting {
	switch segment {
	case "blob", "blame", "tree", "raw", "src", "source", "commit", "commits", "package", "packages", "crates", "crate",
		"gems", "artifact", "plugins", "javadoc", "apidocs", "node_modules", "pkg", "_modules", "_sources", "rustdoc", "godoc":
		return source
	case "docs", "doc", "documentation", "manual", "manuals", "man", "guide", "guides", "tutorial", "tutorials", "reference",
		"api", "apis", "cli", "sdk", "examples", "blocks", "man-pages", "manpages", "project", "components", "templates", "help",
		"hc", "kb", "faq", "faqs", "knowledge-base", "answers", "article", "articles", "blog", "blogs", "wiki", "questions",
		"tag", "tags", "topics", "category", "categories", "search", "glossary", "dictionary", "define", "definition", "r",
		"author", "hilfe", "aide", "ayuda", "ajuda", "pomoc", "how-to", "howto", "knowledgebase", "knowledge", "handbook",
		"cookbook", "userguide", "user-guide", "latest", "stable", "concepts", "specs", "spec", "rfc", "lessons", "lesson",
		"chapter", "chapters", "book", "posts", "post", "story", "stories", "essays", "notes", "archive", "archives", "insights",
		"changelog", "recipes", "recipe", "snippets", "patterns", "papers", "topic", "encyclopedia", "thesaurus", "translate",
		"word", "words", "docu", "dokumentation", "documentacion", "anleitung", "ratgeber", "lexikon", "artikel", "articulos",
		"artigos", "noticias", "terms", "icons", "photos", "formula", "getting-started", "api-guide", "developer-guide",
		"cheatsheets":
		return prose
	case "news", "products", "product", "features", "solutions", "collections", "learn", "library", "feature", "integrations",
		"resources", "use-cases", "press", "research", "publications", "projects", "software", "books", "cat", "browse":
		return catalogue
	}
	return application
}

// labelType knows the subdomains that sites give to these pages.
func labelType(label string) string {
	switch label {
	case "login", "logon", "signin", "sign-in", "signon", "weblogin", "websso", "webauth", "sso", "auth", "authn", "idp",
		"shibboleth", "oauth", "passport", "connexion", "inloggen", "logowanie":
		return login
	case "signup", "sign-up", "register", "registration", "join", "cadastro":
		return signup
	case "iforgot", "passwordreset", "pwreset":
		return passwordReset
	case "account", "accounts", "myaccount", "myaccounts", "my-account", "moncompte", "minhaconta", "micuenta":
		return account
	case "checkout":
		return checkout
	case "cart":
		return cart
	case "subscribe":
		return subscribe
	case "admin", "cpanel":
		return admin
	}
	return ""
}

// isApplication knows the subdomains whose home page is a login. Their deeper
// pages are often public.
func isApplication(label string) bool {
	switch label {
	case "app", "dashboard", "dash", "my", "secure", "id", "identity", "console", "panel", "portal", "member", "members",
		"client", "clients", "customer", "customers", "profile", "manage", "webmail", "billing", "user", "users", "cp",
		"controlpanel", "clientarea", "extranet", "intranet", "mychart", "onlinebanking", "ebanking", "mijn", "mein", "meine",
		"konto", "kunden", "clientes", "cliente", "painel", "lk", "cabinet", "usercenter":
		return true
	}
	return strings.Contains(label, "login") || strings.HasSuffix(label, "account")
}

// topName knows the names that mean a page only at the top of a site, each with
// whether the pages below it count too.
func topName(name string) (pageType string, below bool) {
	switch name {
	case "auth", "sso", "saml", "idp", "adfs", "connexion", "clientarea":
		return login, true
	case "register", "registration", "cadastro", "inscription", "registrierung", "rejestracja", "join":
		return signup, true
	case "settings", "prefs", "einstellungen", "parametres", "konto", "compte":
		return account, true
	case "admin", "administrator":
		return admin, true
	case "recover":
		return passwordReset, true
	case "commande":
		return checkout, false
	case "submit", "compose":
		return postCreate, false
	case "trial", "onboarding":
		return signup, false
	case "authentication", "enter", "cabinet", "session", "identification":
		return login, false
	case "password", "recovery", "reset", "restore", "reminder", "passwort", "mot-de-passe", "wachtwoord", "senha":
		return passwordReset, false
	case "customer", "members", "accounts", "cuenta", "conta":
		return account, false
	}
	return "", false
}

// isNotice knows the pages that are for reading, even beside a form.
func isNotice(name string) bool {
	switch name {
	case "help", "faq", "faqs", "about", "aboutus", "contact", "contactus", "pricing", "benefits", "fees", "legal", "terms",
		"tos", "termsofuse", "termsofservice", "termsandconditions", "privacypolicy", "privacynotice", "cookiepolicy",
		"accessibility", "impressum", "agb", "termsconditions":
		return true
	}
	return false
}
