<tool id="splicecombo_extract" name="SpliceCombo extract" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>stage 2: cut windows round true and false sites</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_0369"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
#if $source.kind == 'genome'
    #set $genome = $source.genome
    #set $regions = $source.regions
    #set $sampling = $source.sampling
    @LINK_GENOME@
    ln -s '$source.transcripts' transcripts &&
    @SPLICECOMBO@ extract
    --genome genome
    --transcripts transcripts
    @REGIONS@
    @SAMPLING@
#else
    ln -s '$source.true_windows' true_windows &&
    ln -s '$source.false_windows' false_windows &&
    @SPLICECOMBO@ extract
    --true true_windows
    --false false_windows
    --type $source.site_type
    #if str($source.junction)
        --junction $source.junction
    #end if
#end if
--method $method
@GENETIC_CODE@
#if $export_format != 'none'
    --export exported --export-format $export_format
#end if
--seed $advanced.seed
@THREADS@
--output windows.npz
@STAGE_PLOT@
    ]]></command>
    <expand macro="region_list" parameter="source.regions"/>
    <inputs>
        <conditional name="source">
            <param name="kind" type="select" label="Start from">
                <option value="genome" selected="true">A genome and its transcripts</option>
                <option value="windows">Windows that are already cut</option>
            </param>
            <when value="genome">
                <expand macro="genome"/>
                <expand macro="transcripts"/>
                <expand macro="regions"/>
                <section name="sampling" title="Window size and false sites" expanded="false">
                    <expand macro="sampling"/>
                </section>
            </when>
            <when value="windows">
                <param name="true_windows" argument="--true" type="data" format="@WINDOW_TYPES@" label="Windows with a true site" help="@WINDOW_HELP@"/>
                <param name="false_windows" argument="--false" type="data" format="@WINDOW_TYPES@" label="Windows with a false site" help="@WINDOW_HELP@"/>
                <expand macro="window_shape"/>
            </when>
        </conditional>
        <expand macro="method"/>
        <param argument="--export-format" type="select" label="Also write the windows as text">
            <option value="none" selected="true">No</option>
            <option value="fasta">FASTA</option>
            <option value="tsv">A table</option>
        </param>
        <expand macro="stage_plot_choice" label="Plot sequence logos"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <expand macro="genetic_code"/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <data name="windows" format="npz" from_work_dir="windows.npz" label="@JOB@: windows"/>
        <data name="exported" format="fasta" from_work_dir="exported" label="@JOB@: windows as #echo 'FASTA' if $export_format == 'fasta' else 'a table'#">
            <filter>export_format != 'none'</filter>
            <change_format>
                <when input="export_format" value="tsv" format="tabular"/>
            </change_format>
        </data>
        <expand macro="stage_plot" label="sequence logos"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <conditional name="source">
                <param name="kind" value="genome"/>
                <expand macro="cached_genome"/>
                <param name="transcripts" value="known.bed" ftype="bed12"/>
                <expand macro="listed_regions" names="chr1_1953307, chr1_3402776:1-100000"/>
                <section name="sampling">
                    <conditional name="flanks">
                        <param name="size" value="custom"/>
                        <param name="up" value="10"/>
                        <param name="down" value="12"/>
                    </conditional>
                    <param name="strand" value="minus"/>
                    <param name="false_ratio" value="2"/>
                </section>
            </conditional>
            <param name="method" value="wam"/>
            <param name="export_format" value="tsv"/>
            <output name="exported" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="chr1_3402776:\d+\(-\)\tdonor\ttrue\t.*\t[ACGT]{10}GT[ACGT]{10}"/>
                    <has_line_matching expression="chr1_1953307:\d+\(-\)\tacceptor\tfalse\t.*\t[ACGT]{8}AG[ACGT]{12}"/>
                    <not_has_text text="chr1_7152295"/>
                    <not_has_text text="(+)"/>
                </assert_contents>
            </output>
            <expand macro="archive_output" name="windows" summary="Acceptor windows of 22 nt"/>
        </test>
        <test expect_num_outputs="2">
            <conditional name="source">
                <param name="kind" value="windows"/>
                <param name="true_windows" value="donors.fa.gz" ftype="fasta.gz"/>
                <param name="false_windows" value="donors.fa.gz" ftype="fasta.gz"/>
                <param name="site_type" value="donor"/>
            </conditional>
            <param name="picture" value="png"/>
            <expand macro="picture_output" name="plot"/>
            <expand macro="archive_output" name="windows" summary="200 true"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts a window of sequence round each known donor and acceptor, and round a sample of false
sites: GT, GC and AG pairs that no known isoform uses. It can instead read windows that are
already cut, such as those of the HS3D and NN269 data sets.

**Outputs**

- **Windows**: a binary file for *SpliceCombo PCA* or *SpliceCombo cross-validate*.
- **Sequence logos**, if asked for: the bases that true and false sites prefer.
- **Windows as text**, if asked for. The name gives the sequence, the bases before the
  junction and the strand; the weight is how many candidates a window stands for::

    >chr1:3913(+) type=donor label=true locus=0 weight=1
    AACTTGCGCTGTAAGTTCCG

@STAGES_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
