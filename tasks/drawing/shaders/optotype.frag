// A letter five strokes square inside four crowding bars. Lengths here are in strokes.

uniform float background;
uniform int letter;  // 0 to 3: an E that points left, right, up or down; 4 to 7: H, T, O and V

float to_e(vec2 at) {
    vec2 turned = letter == 0 ? -at : letter == 1 ? at : letter == 2 ? at.yx : -at.yx;
    float to_gaps = to_box(vec2(turned.x - 1.5, abs(turned.y) - 1.0), vec2(3.0, 0.5));
    return max(to_box(at, vec2(2.5)), -to_gaps);
}

float to_symbol(vec2 at) {
    at.x = abs(at.x);
    if (letter == 4) return min(to_box(at - vec2(2.0, 0.0), vec2(0.5, 2.5)), to_box(at, vec2(2.5, 0.5)));
    if (letter == 5) return min(to_box(at - vec2(0.0, 2.0), vec2(2.5, 0.5)), to_box(at, vec2(0.5, 2.5)));
    if (letter == 6) return abs(length(at) - 2.0) - 0.5;
    float to_arm = abs(dot(at - vec2(0.0, -2.5), normalize(vec2(5.0, -1.963)))) - 0.5;
    return max(to_arm, abs(at.y) - 2.5);
}

void main() {
    vec2 at = 6.0 * offset_deg() / box_deg.zw;
    vec2 folded = abs(at.x) > abs(at.y) ? abs(at) : abs(at.yx);
    float to_bars = to_box(folded - vec2(5.5, 0.0), vec2(0.5, 2.5));
    float ink = coverage(min(to_bars, letter < 4 ? to_e(at) : to_symbol(at)), at);
    // Mixing in linear light keeps a stroke's width true where it ends inside a pixel.
    pixel = vec4(encoded(vec3(background * (1.0 - ink))), 1.0);
}
