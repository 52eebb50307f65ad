uniform float background;
uniform vec4 wave;  // radians a degree across and up, the phase, and the contrast

void main() {
    vec2 at = offset_deg();
    float sigmas = 3.0 * length(at) / box_deg.z;
    if (sigmas > 3.0) discard;
    float carrier = cos(dot(wave.xy, at) + wave.z);
    pixel = dithered(background * (1.0 + wave.w * exp(-0.5 * sigmas * sigmas) * carrier));
}
