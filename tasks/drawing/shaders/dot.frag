uniform vec3 colour;

void main() {
    vec2 at = offset_deg();
    pixel = vec4(encoded(colour), coverage(length(at) - box_deg.z, at));
}
