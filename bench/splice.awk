# awk -f splice.awk RESULTS PAGE: prints the page with each marked table replaced by the new one.

NR == FNR {
    if (/^<!-- table /) {
        name = $3
    } else if (/^\|/) {
        tables[name] = tables[name] $0 "\n"
    }
    next
}

/^<!-- end / {
    replacing = 0
}

!replacing {
    print
}

/^<!-- table / && $3 in tables {
    printf "%s", tables[$3]
    replacing = 1
}
