#!/bin/sh
# Adds the sgdviz in this folder to your applications menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cp -f "$here/_internal/sgdviz/resources/icons/sgdviz.svg" "$data/icons/hicolor/scalable/apps/"

# A desktop entry escapes its command twice: as an argument, and then as a value.
program=$(printf '%s\n' "$here/sgdviz" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/_internal/sgdviz.desktop"
    printf 'Exec=env SGDVIZ_NO_TERMINAL=1 "%s" %%f\n' "$program"
} >"$data/applications/sgdviz.desktop"
echo "sgdviz is in the menu. To remove it, delete $data/applications/sgdviz.desktop"
