package risk

// Each list in this file is sorted, for a binary search.

// platforms hand out subdomains to anyone. Most are missing from the Public
// Suffix List; the rest are here for [roughTarget].
var platforms = []string{
	"000webhostapp.com", "aliyuncs.com", "amazonaws.com", "app.link", "atwebpages.com", "azurewebsites.net", "b-cdn.net",
	"backblazeb2.com", "blogspot.com", "carrd.co", "cloudwaysapps.com", "codesandbox.io", "contabostorage.com", "daftpage.com",
	"duckdns.org", "firebaseapp.com", "free.fr", "ghost.io", "gitbook.io", "gitbooks.io", "github.io", "glitch.me",
	"godaddysites.com", "hatenablog.com", "home.pl", "hostingersite.com", "hstgr.cloud", "hubspotpagebuilder.com",
	"inmotionhosting.com", "itsaol.com", "jimdofree.com", "jimdosite.com", "justns.ru", "livejournal.com", "loca.lt",
	"mailchimpsites.com", "medium.com", "mooo.com", "mooo.info", "mybluehost.me", "myftpupload.com", "myqcloud.com",
	"mystrikingly.com", "narod.ru", "nazwa.pl", "neocities.org", "netlify.app", "netsolhost.com", "nip.io", "now.sh",
	"nxcli.net", "odoo.com", "over-blog.com", "ovh.net", "pages.dev", "peraichi.com", "powerappsportals.com", "r2.dev",
	"regruhosting.ru", "repl.co", "secureserver.net", "serveo.net", "sharepoint.com", "site123.me", "site44.com",
	"squarespace.com", "sslip.io", "strikingly.com", "studio.site", "substack.com", "surge.sh", "systeme.io", "teachable.com",
	"teemill.com", "temporary.link", "temporary.site", "tiiny.site", "tilda.ws", "tumblr.com", "typeform.com", "ucoz.net",
	"ucoz.ru", "ukit.me", "universe.wf", "vercel.app", "wasabisys.com", "web.app", "webador.com", "webcindario.com",
	"webflow.io", "webnode.page", "webservis.ru", "webydo.com", "weebly.com", "weeblysite.com", "windows.net", "wixsite.com",
	"wixstudio.io", "wordpress.com", "workers.dev", "wpengine.com", "xsrv.jp", "ydns.eu", "zohosites.com", "zyrosite.com",
	"zzux.com",
}

// commonsHosts serve anyone's pages or forms from one host.
var commonsHosts = []string{
	"bio.link", "bio.site", "cloudflare-ipfs.com", "eu.jotform.com", "firebasestorage.googleapis.com", "flowcode.com",
	"form.jotform.com", "forms.office.com", "ipfs.io", "linkr.bio", "linktr.ee", "mez.ink", "msha.ke", "mssg.me",
	"s3.amazonaws.com", "script.google.com", "share.hsforms.com", "sites.google.com", "storage.cloud.google.com",
	"storage.googleapis.com", "taplink.cc", "telegra.ph",
}

// shorteners redirect to wherever anyone likes. A site's own, such as youtu.be,
// is not among them.
var shorteners = []string{
	"b2n.ir", "bit.ly", "bitly.com", "bl.ink", "buff.ly", "clck.ru", "cutt.ly", "cutt.us", "did.li", "goo.gl", "goo.su",
	"is.gd", "l.ead.me", "ln.run", "me-qr.com", "ow.ly", "q-r.to", "qrco.de", "qrcodes.pro", "rb.gy", "rebrand.ly", "reurl.cc",
	"s.id", "short.gy", "shorten.is", "shorter.me", "shorturl.asia", "shorturl.at", "surl.li", "t.co", "t.ly", "t2m.io",
	"tiny.cc", "tinyurl.com", "u.to", "urlz.fr", "v.gd",
}

// knownSites are brands' own lesser domains and the infrastructure of software.
// People seldom visit them, so the top sites miss them, but agents do.
var knownSites = []string{
	"1.1.1.1", "8.8.8.8", "9.9.9.9", "aboutamazon.com", "ajax.googleapis.com", "aka.ms", "akamaihd.net", "alibabacloud.com",
	"amazon.jobs", "amazon.science", "amazonaws.cn", "amazoncognito.com", "amazontrust.com", "amzn.to", "anthropic.com",
	"apple.co", "apple.news", "auth0.com", "awsstatic.com", "azure.com", "b2clogin.com", "cdn-apple.com", "cdninstagram.com",
	"chatgpt.com", "ciamlogin.com", "claude.ai", "claude.com", "cloud.microsoft", "cloudflare-dns.com", "cloudflareaccess.com",
	"cloudflareinsights.com", "cloudflarestatus.com", "cloudinary.com", "com.be", "crates.io", "ctfassets.net", "discord.gg",
	"discordapp.com", "discordstatus.com", "docker.com", "docker.io", "docs.rs", "dropboxapi.com", "dropboxstatic.com",
	"dropboxusercontent.com", "duosecurity.com", "ebayimg.com", "ebayinc.com", "facebook.net", "fb.com", "fb.me",
	"fbaipublicfiles.com", "fbcdn.net", "fonts.googleapis.com", "g.co", "gcr.io", "generativelanguage.googleapis.com",
	"ghcr.io", "github.blog", "github.com", "github.dev", "githubassets.com", "githubnext.com", "githubstatus.com",
	"gmail.com", "go.dev", "golang.org", "google-analytics.com", "google.dev", "googleadservices.com", "googleblog.com",
	"googlecloudcommunity.com", "googlesource.com", "googletagmanager.com", "googleusercontent.com", "googlevideo.com",
	"gstatic.com", "hf.co", "hotmail.com", "huggingface.co", "icloud-content.com", "imgix.net", "itunes.com", "jsdelivr.net",
	"jspm.io", "k8s.io", "licdn.com", "maps.googleapis.com", "maven.org", "media-amazon.com", "microsoft365.com",
	"microsoftonline.com", "microsoftonline.us", "msauth.net", "msftauth.net", "mzstatic.com", "npmjs.com", "npmjs.org",
	"npmmirror.com", "nuget.org", "oaistatic.com", "oaiusercontent.com", "oauth2.googleapis.com", "office.net",
	"office365.com", "okta.com", "onedrive.com", "onelogin.com", "openai.com", "outlook.com", "paypal-community.com",
	"paypal-corp.com", "paypal.me", "paypalobjects.com", "pypa.io", "pypi.org", "pythonhosted.org", "q4cdn.com", "quay.io",
	"redd.it", "rubygems.org", "sanity.io", "shields.io", "shopify.dev", "skypack.dev", "spotify.link", "spotifycdn.com",
	"squarespace-cdn.com", "ssl-images-amazon.com", "steamstatic.com", "stripe.dev", "substackcdn.com", "thinkwithgoogle.com",
	"twimg.com", "unpkg.com", "wa.me", "walletconnect.com", "walletconnect.network", "website-files.com", "whatsapp.com",
	"whatsapp.net", "wixstatic.com", "www.googleapis.com", "x.com", "yarnpkg.com", "youtu.be", "youtube-nocookie.com",
	"ytimg.com",
}
