# Each export, read back by the tool that it is for.

load helpers

FORMATS=(html perfetto folded callgrind dot massif)
EXPORT_ALL=()
for format in "${FORMATS[@]}"; do
    EXPORT_ALL+=("--export=$format:out.$format")
done
HOSTILE=$'</script>";\n\xff&\\'

# Usage: weights_of FOLDED. Prints the sum for each syscall, sorted.
weights_of() {
    sed 's/.*;//' "$1" | awk '{ sums[$1] += $2 } END { for (name in sums) print name, sums[name] }' |
        sort
}

# Usage: counts_of TABLE. The same from a -c table.
counts_of() {
    awk '$1 ~ /^[0-9.]+$/ && $NF != "total" { print $NF, $4 }' "$1" | sort
}

# Prints "FIRST-EVENT NAME" for each function.
annotate() {
    callgrind_annotate --threshold=100 --auto=no --show-percs=no --show=Calls "$@" 2>complaints |
        tr -d , | sed -n 's/^ *\([0-9][0-9]*\)  *[^ ]*:\(.*\)/\1 \2/p' | sed 's/ \[.*//'
    same "$(cat complaints)" ""
}

browse() {
    "$ROOT/tests/browser.py" "$@" 3>&-
}

@test "folded stacks add up to -c by each weight" {
    "$TRAPLINE" --save=run -k "$PROGRAMS/known_costs" file
    "$TRAPLINE" --load=run -c -o table --weight=calls --export=folded:calls
    same "$(weights_of calls)" "$(counts_of table)"
    grep -qE '^known_costs;_start;.*;main;put_often;put;[^;]*;pwrite64 300$' calls
    grep -qxF 'trapline;[launch];execve 1' calls
    grep -qE ';main(;descend){4};put;[^;]*;pwrite64 20$' calls

    "$TRAPLINE" --load=run --weight=bytes --export=folded:bytes
    weights_of bytes | grep -qx 'pwrite64 3200'
    "$TRAPLINE" --load=run --export=folded:time
    awk -v table="$(awk '$NF == "total" { print $2 }' table)" \
        '{ sum += $NF } END { exit (sum / 1e9 - table) ^ 2 > 1e-12 }' time
}

@test "callgrind_annotate gives -c's counts as self cost, and callers' inclusive cost" {
    "$TRAPLINE" -c -o table --weight=calls --export=callgrind:out "$PROGRAMS/known_costs" file
    annotate out >self
    same "$(awk '$2 == "syscall" { print $3, $1 }' self | sort)" "$(counts_of table)"
    annotate --inclusive=yes out >inclusive
    grep -qx '320 put' inclusive
    grep -qx '300 put_often' inclusive
    grep -qx '20 descend' inclusive
    callgrind_annotate --show-percs=no out | tr -d , >report
    same "$(awk '/PROGRAM TOTALS/ { print $1 }' report)" "$(calls_in table total)"
}

@test "dot draws the graph, whose syscalls add up to -c" {
    "$TRAPLINE" -c -o table --weight=calls --export=dot:out "$PROGRAMS/known_costs" file
    dot -Tjson0 out >graph 2>complaints
    same "$(cat complaints)" ""
    same "$(jq '[.objects[] | select(.shape == "ellipse").tooltip | split(" ")[0] | tonumber] | add' \
        graph)" "$(calls_in table total)"
    jq -r '.objects as $nodes | .edges[] | [$nodes[.tail, .head].label | split("\\n")[0]] + [.label] |
        join(" ")' graph >edges
    grep -qx 'put_often put  300' edges
    grep -qx 'descend put  20' edges
}

@test "dot prunes a large program, and keeps its total" {
    "$TRAPLINE" -c -o table --weight=calls --export=dot:out python3 -c 'import json, decimal, asyncio'
    dot -Tjson0 out >graph
    (($(jq '.objects | length' graph) <= 61))
    same "$(jq '[.objects[] | select(.shape == "ellipse").tooltip | split(" ")[0] | tonumber] | add' \
        graph)" "$(calls_in table total)"
}

@test "perfetto has a slice for each of -c's calls, on named tracks" {
    "$TRAPLINE" -c -o table --export=perfetto:out "$PROGRAMS/known_costs" file worker 3>&-
    same "$(jq -r '[.traceEvents[] | select(.ph == "X").name] | group_by(.)[] | "\(.[0]) \(length)"' \
        out | sort)" "$(counts_of table)"
    jq -e '[.traceEvents[] | select(.ph == "X")] | group_by(.tid) | length == 3 and
        all(. as $s | range(1; length) | $s[.].ts + 0.002 >= $s[. - 1].ts + $s[. - 1].dur)' out
    jq -e '.traceEvents | any(.name == "thread_name" and .args.name == "worker") and
        any(.name == "SIGCHLD") and any(.name == "exited with 0")' out
    same "$(jq -r 'first(.traceEvents[] | select(.name == "pwrite64")).args | .call, .file, .bytes' out)" \
        "pwrite64(3, \"0123456789\", 10, 0) = 10"$'\n'"$PWD/file"$'\n'10
}

@test "ms_print shows who held memory at the peak" {
    "$TRAPLINE" --export=massif:out "$PROGRAMS/known_costs" file
    ms_print out >report 2>complaints
    same "$(cat complaints)" ""
    grep -q '(peak)' report
    sed -n '/^heap_tree=peak/,/^#/p' out >peak
    grep -qE "n1: $((48 << 20)) .* map_pool \(known_costs.c:[0-9]+\)" peak
    grep -qE "n1: $((40 << 20)) .* grow_table " peak
    grep -qE "n1: $((8 << 20)) .* grow_heap " peak
    bytes=$(awk 'NR == 2 { print $2 }' peak)
    ((bytes >= 96 << 20 && bytes < 100 << 20))
    same "$(grep mem_heap_B out | tail -n 1)" mem_heap_B=0
}

@test "every export of a saved trace equals the live one" {
    mkdir live && cd live
    "$TRAPLINE" --save=../run -k "${EXPORT_ALL[@]}" "$PROGRAMS/known_costs" ../file worker
    mkdir ../loaded && cd ../loaded
    "$TRAPLINE" --load=../run "${EXPORT_ALL[@]}"
    diff -r . ../live
}

@test "hostile names stay text in every format" {
    name=${HOSTILE//\//_}
    objcopy --strip-debug --redefine-sym "put_often=f$HOSTILE" "$PROGRAMS/known_costs" "p$name"
    # shellcheck disable=SC2016
    "$TRAPLINE" -c -o table --weight=calls "${EXPORT_ALL[@]}" \
        sh -c '"$1" "$3"; "$2" "$3" "$3"' - "./p$name" "$PROGRAMS/known_costs" "$name"
    for format in "${FORMATS[@]}"; do
        iconv -f UTF-8 -t UTF-8 "out.$format" >/dev/null
    done

    same "$(weights_of out.folded)" "$(counts_of table)"
    grep -qF ';f</script>"\x3b\x0a\xff&\;put;' out.folded
    annotate --inclusive=yes out.callgrind | grep -qF '300 f</script>";\x0a\xff&'
    ms_print out.massif 2>complaints | grep -F 'strange (script>"' | grep -qF '\x23\x25s\xff.c:'
    dot -Tsvg out.dot 2>>complaints | grep -qF '>f&lt;/script&gt;&quot;;\x0a\xff&amp;\</text>'
    same "$(cat complaints)" ""
    jq -e --arg name $'<_script>";\n\\xff&\\' '.traceEvents | any(.args.name == $name)' out.perfetto

    same "$(grep -c '</script>' out.html)" 2
    browse out.html 'click=#tables [value=files]' eval=document.body.innerText \
        'click=#tables [value=lines]' eval=document.body.innerText eval=document.scripts.length >page
    grep -qF 'f</script>";\x0a\xff&' page
    grep -qF '<_script>";\x0a\xff&' page
    grep -qF "script>\"';#%s\\xff.c:" page
    same "$(tail -n 1 page)" 2
}

@test "the page opens on the verdict, and sorts and zooms" {
    "$TRAPLINE" -c -o table --weight=calls --export=html:page.html "$PROGRAMS/known_costs" file worker
    first_row='eval=document.querySelector("#tables tbody .path").title'
    range='eval=document.querySelector("#timeline .range").textContent'
    frames='[...document.querySelectorAll(".frame")]'
    descend="$frames.find((frame) => frame.node.name === 'descend')"
    run -0 browse page.html \
        'eval=[...document.querySelectorAll("section")].map((section) => section.id).join()' \
        'eval=document.querySelector("#tables tfoot tr").cells[2].textContent.replaceAll(",", "")' \
        "$first_row" 'click=#tables th button' "$first_row" 'click=#tables th button' "$first_row" \
        "$range" 'drag=#timeline canvas' "$range" 'click=#timeline .reset' "$range" \
        "eval=$descend.id = 'chosen'" 'click=#chosen' "eval=$descend.style.width" \
        "eval=$frames.some((frame) => frame.node.name === 'put_often')" 'click=#flame .reset' \
        "eval=$frames.some((frame) => frame.node.name === 'put_often')" \
        'eval=document.querySelectorAll("#processes tbody tr").length' 'click=#processes .twisty' \
        'eval=document.querySelectorAll("#processes tbody tr").length' \
        'hover=#timeline canvas' 'hover=#memory canvas' 'hover=#histograms .column' \
        'eval=document.querySelector("#tip").hidden'
    same "${lines[0]}" verdict,timeline,processes,tables,histograms,memory,flame
    same "${lines[1]}" "$(calls_in table total)"
    same "${lines[*]:2:3}" "pwrite64 $(counts_of table | sed -n '1s/ .*//p; $s/ .*//p' | xargs)"
    [[ ${lines[5]} == Drag* && ${lines[6]} == *" from "* && ${lines[7]} == Drag* ]]
    same "${lines[*]:9}" "100% false true 2 1 false"
}

@test "the page shows findings, stays small, and needs no stacks" {
    "$TRAPLINE" --save=run dd if=/dev/zero of=file bs=1 count=300000 status=none
    "$TRAPLINE" --load=run -c -o table --export=html:page.html
    (($(stat -c %s page.html) < 4 << 20))
    run -0 browse page.html 'eval=document.querySelector("#findings").innerText' \
        'eval=document.querySelector("#flame p").innerText' \
        'eval=sum(data.lanes[0][6].filter((_, index) => index % 8 === 3))'
    [[ $output == *tiny-writes*"Save it with -k"* ]]
    same "${lines[-1]}" "$(calls_in table total)"
}

@test "a sweep's page has its findings and their reproducers" {
    mkdir work && cd work && seq 2000 >in.txt
    run -1 "$TRAPLINE" --sweep --export=html:../page.html perl -i -pe s/1/x/ in.txt
    run -0 browse ../page.html 'eval=document.querySelector(".finding").innerText' \
        'click=#runs [value=reported]' 'eval=document.querySelector("#runs td").innerText'
    [[ $output == silent-damage*in.txt*inject=read* ]]
    same "${lines[-1]}" reported
}

@test "a run without calls gives valid files" {
    "$TRAPLINE" -e trace=none "${EXPORT_ALL[@]}" true
    same "$(cat out.folded)" ""
    dot -Tsvg out.dot >/dev/null
    ms_print out.massif >/dev/null
    jq -e '.traceEvents | all(.ph != "X")' out.perfetto
    browse out.html
}

@test "mistakes are refused before the command starts" {
    refused() {
        run -1 "$TRAPLINE" "${@:2}" touch started
        [[ $output == *"$1"* && ! -e started ]]
    }
    refused "FORMAT:FILE" --export=html
    refused "'folded'" --export=foldde:out
    refused "cannot write to 'missing/out'" --export=dot:missing/out
    refused "both name" --export=dot:out --export=folded:./out
    refused "--weight needs" --weight=calls --export=massif:out
    [[ ! -e out ]]
    run -1 "$TRAPLINE" --export=folded:/dev/full true
    same "$output" "trapline: cannot write to /dev/full: No space left on device"
}
