#include "engine/report/print.h"

/* The colours are those of the plots, lightened so that black text shows on them. */
static const char *const style[] = {
    ".rbc{max-width:64em;margin:0 auto;padding:1em 1.5em;background:#fff;color:#1b1b1b;"
    "font:14px/1.45 system-ui,sans-serif;print-color-adjust:exact;"
    "-webkit-print-color-adjust:exact}",
    ".rbc h2{font-size:1.5em;margin:0 0 .2em;overflow-wrap:anywhere}",
    ".rbc h3{font-size:1.1em;margin:1.5em 0 .4em;break-after:avoid}",
    ".rbc p,.rbc li{margin:.3em 0;overflow-wrap:anywhere}",
    ".rbc section+section{margin-top:2em;padding-top:1.5em;border-top:2px solid #1b1b1b}",
    ".rbc .status{padding:.1em .6em;border-radius:1em;background:#fde7b0;font-weight:600}",
    ".rbc .optimal,.rbc .valid{background:#c9efd9}",
    ".rbc .infeasible,.rbc .unbounded,.rbc .invalid,.rbc .error{background:#fbd0c4}",
    ".rbc .scroll{overflow-x:auto}",
    ".rbc table{border-collapse:collapse;margin:0;color:inherit;font-size:inherit}",
    ".rbc th,.rbc td{padding:.25em .7em;text-align:left;vertical-align:top;background:#fff;"
    "border-bottom:1px solid #e2e2e2;overflow-wrap:break-word;max-width:30em}",
    ".rbc th{border-bottom-color:#1b1b1b}",
    ".rbc tr{break-inside:avoid}",
    ".rbc .n{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}",
    ".rbc .subtotal td{background:#f2f2f2;font-weight:600}",
    ".rbc .total td{border-top:1px solid #1b1b1b;border-bottom:0;font-weight:700}",
    ".rbc .short td,.rbc .over td{background:#fbd0c4}",
    ".rbc .load{margin:.9em 0;break-inside:avoid}",
    ".rbc .track{display:grid;grid-template-columns:8em minmax(0,1fr) 11em;gap:.6em;margin:2px 0;"
    "align-items:center;overflow-wrap:anywhere}",
    ".rbc .bar{display:flex;height:1.7em;line-height:1.7em;outline:1px solid #555;"
    "background:repeating-linear-gradient(135deg,#fff 0 4px,#ccc 4px 5px)}",
    ".rbc .bar span{flex:none;overflow:hidden;white-space:nowrap;text-overflow:ellipsis;"
    "text-align:center;font-size:.85em;box-shadow:inset -1px 0 #555}",
    ".rbc .c0{background:#9ccbe8}.rbc .c1{background:#f2b48a}.rbc .c2{background:#93d9c4}"
    ".rbc .c3{background:#e6bdd4}.rbc .c4{background:#f6d48c}.rbc .c5{background:#c9e7f8}"
    ".rbc .c6{background:#c8c8c8}.rbc .c7{background:#c9b8ea}",
    ".rbc svg{max-width:100%;height:auto}",
    "@media print{.rbc{max-width:none;padding:0;font-size:9.5pt}.rbc .scroll{overflow:visible}"
    ".rbc td{overflow-wrap:anywhere}.rbc section+section{break-before:page;margin:0;padding:0;"
    "border:0}}",
    NULL};

void rbc_html_element(rbc_text *out, const char *tag, const char *text)
{
    rbc_text_print(out, "<%s>", tag);
    rbc_html_text(out, text);
    rbc_text_print(out, "</%s>\n", tag);
}

void rbc_html_begin(rbc_text *out, const char *title)
{
    rbc_text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                      "<meta name=\"viewport\" content=\"width=device-width\"/>\n"
                      "<meta http-equiv=\"Content-Security-Policy\" "
                      "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n");
    rbc_html_element(out, "title", title);
    rbc_text_add(out, "<style>\n");
    for (const char *const *rule = style; *rule; rule++)
        rbc_text_print(out, "%s\n", *rule);
    /* A notebook's MathJax would set what stands between two dollars as a formula. */
    rbc_text_add(out,
                 "</style>\n</head>\n<body>\n<div class=\"rbc tex2jax_ignore mathjax_ignore\">\n");
}

void rbc_html_end(rbc_text *out)
{
    rbc_text_add(out, "</div>\n</body>\n</html>\n");
}
