#include "report/page.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char STYLE[] =
    ":root{color-scheme:light dark;--ink:#1d2521;--faint:#5f6b65;--rule:#dde3df;--paper:#fff;--panel:#f4f7f5}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e2e8e4;--faint:#9aa7a0;--rule:#343d38;--paper:#151a17;"
    "--panel:#1e2521}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:1080px;"
    "margin:2rem auto;padding:0 1rem}\n"
    "h1{margin:0;line-height:1.2;overflow-wrap:anywhere}h1+p{margin-top:.3rem;color:var(--faint)}\n"
    "h2{margin:2rem 0 .6rem;font-size:1.2rem;border-bottom:1px solid var(--rule)}\n"
    "pre{background:var(--panel);padding:.8rem 1rem;border-radius:6px;overflow:auto;font-size:13px}\n"
    "pre.notice{border-left:4px solid #d55e00;white-space:pre-wrap}\n"
    "table{border-collapse:collapse;display:block;overflow-x:auto;font-variant-numeric:tabular-nums}\n"
    "td,th{padding:.25rem .7rem;text-align:right;border-bottom:1px solid var(--rule);white-space:nowrap}\n"
    "td:first-child,th:first-child,.text{text-align:left}td.text{white-space:normal}"
    "th small{display:block;font-weight:400}\n"
    "small,figcaption{color:var(--faint)}figcaption{font-size:13px}figure{margin:0}\n"
    ".grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(440px,100%),1fr));gap:1.2rem 2rem}\n"
    "svg{width:100%;display:block}svg text{font-size:12px;fill:var(--faint)}\n"
    "svg .rule{stroke:var(--rule)}svg .mark{stroke:var(--faint);stroke-dasharray:2 3}\n"
    "svg .line{fill:none;stroke:currentColor;stroke-width:1.6;stroke-linejoin:round}\n"
    "svg .dashed{stroke-dasharray:6 4}svg .band{fill:currentColor;opacity:.18}svg .dot{fill:currentColor}\n"
    "svg .edge{fill:none;stroke:var(--faint)}\n"
    ".key{margin-right:.9rem;display:inline-block}.bar{height:.7rem;background:#2b8cbe;border-radius:2px}\n"
    ".c0{color:#2b8cbe}.c1{color:#e0661a}.c2{color:#1fa179}.c3{color:#c56fa5}\n"
    ".c4{color:#d9a400}.c5{color:#7b6fd0}.c6{color:#8c6d46}.c7{color:#aab2ad}\n";

/* Appends plain text, escaped for an element or a quoted attribute. */
static void page_text(Bytes *html, const char *text) {
    while (*text) {
        size_t plain = strcspn(text, "<>&\"'");
        bytes_append(html, text, plain);
        text += plain;
        if (*text) bytes_printf(html, "&#%d;", *text++);
    }
}

void page_element(Bytes *html, const char *tag, const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    bool ok = vasprintf(&text, format, arguments) >= 0;
    va_end(arguments);
    html->failed |= !ok;
    if (!ok) return;
    bytes_printf(html, "<%s>", tag);
    page_text(html, text);
    bytes_printf(html, "</%.*s>\n", (int)strcspn(tag, " "), tag);
    free(text);
}

void page_key(Bytes *html, int colour, const char *name) {
    bytes_printf(html, "<span class=key><span class=c%d>●</span> ", colour % PAGE_COLOURS);
    page_text(html, name);
    bytes_printf(html, "</span>\n");
}

void page_begin(Bytes *html, const char *title, const char *subtitle) {
    bytes_printf(html, "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
                       "<meta name=viewport content='width=device-width,initial-scale=1'>\n");
    page_element(html, "title", "%s", title);
    bytes_printf(html, "<style>\n%s</style>\n</head>\n<body>\n", STYLE);
    page_element(html, "h1", "%s", title);
    page_element(html, "p", "%s", subtitle);
}

void page_end(Bytes *html) {
    bytes_printf(html, "</body>\n</html>\n");
}
