uniform float background;
uniform vec2 bump;  // the full width at half maximum, and the peak's rise over the background

void main() {
    vec2 at = offset_deg() / bump.x;
    pixel = dithered(background + bump.y * exp2(-4.0 * dot(at, at)));
}
