# A collision, a gas and undo, by keys and by mouse, as a screen reader hears them.
source "$QUADRILLE_SOURCE/tests/support/shell.sh"

play() {
    expect 0 quadrille view "$1" --paused --announce --size 800x600 --frames 1 --screenshot "$2.png" \
        --script "$3 wait:2"
}

cat >two.json <<'END'
{"size": [800, 600], "bodies": [
  {"shape": "circle", "radius": 50, "position": [200, 280], "velocity": [600, 0], "mass": 1.5},
  {"shape": "circle", "radius": 40, "position": [480, 330], "velocity": [-200, 0], "mass": 1}]}
END
# The normal is (0.8, 0.6), so they close at 640, and the reduced mass is 3 / 4.
play two.json stages 'N Shift+M F8 wait:2 ] Shift+F8'
out_has "Mass 3; velocity x 600, y 0"
out_has "overlap by 6.667"
out_has "body 1 of mass 1 goes back 5"
out_has "An impulse of 960 "
out_has "Energy was 560000 and is 560000"

play two.json gas ') F9 Ctrl+Z Ctrl+Z Ctrl+Y'
out_has "the temperature kT is 181250"
out_has "the world is 640 wide"
out_has "Undid changing the width"
out_has "Redid changing the temperature"

# One sweep deletes both, and one undo brings both back.
play two.json sweep '4 drag:200,280,480,330 Ctrl+Z wait:2 F2'
out_has "Deleted body 1"
out_has "two.json: 2 bodies"

# The arrow of a body at rest has its handle at the centre, and stands for half a second.
play empty arrow 'Shift+V 2 click:400,300 1 N Shift+E Shift+E Shift+E Shift+E Shift+E Shift+E Shift+E wait:2 drag:400,300,500,300'
out_has "at x 400, y 300. Mass 176.7; velocity x 200, y 0"
